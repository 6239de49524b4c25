// Transposes matrices in many goroutines, each of which also makes a mistake and prints its message.
// With tblob on PKG_CONFIG_PATH: go run client.go
package main

// #cgo pkg-config: tblob
// #include <tblob/tblob.h>
import "C"

import (
	"errors"
	"fmt"
	"log"
	"runtime"
	"sync"
	"unsafe"
)

// call keeps the goroutine on one system thread, since that thread holds a failed call's message.
func call(function func() C.tb_status) error {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	if function() == C.TB_OK {
		return nil
	}
	return errors.New(C.GoString(C.tb_last_error()))
}

// A Tensor is a handle on a slice, which stays pinned until Close.
type Tensor struct {
	handle *C.tb_tensor
	values []float32
	pinner runtime.Pinner
}

func newTensor(values []float32, create func(out **C.tb_tensor) C.tb_status) (*Tensor, error) {
	tensor := &Tensor{values: values}
	tensor.pinner.Pin(unsafe.SliceData(values))
	var handle *C.tb_tensor
	if err := call(func() C.tb_status { return create(&handle) }); err != nil {
		tensor.Close()
		return nil, err
	}
	tensor.handle = handle
	return tensor, nil
}

// Wrap makes a matrix of values, without a copy.
func Wrap(values []float32, rows, columns int) (*Tensor, error) {
	if len(values) == 0 {
		return nil, errors.New("there are no values")
	}
	shape := [2]C.int64_t{C.int64_t(rows), C.int64_t(columns)}
	options := C.tb_wrap_options{size: C.sizeof_tb_wrap_options, buffer_bytes: C.int64_t(4 * len(values))}
	return newTensor(values, func(out **C.tb_tensor) C.tb_status {
		return C.tb_wrap(unsafe.Pointer(&values[0]), &shape[0], 2, C.TB_FLOAT32, &options, out)
	})
}

// Transpose gives a view, which is closed apart from t.
func (t *Tensor) Transpose() (*Tensor, error) {
	return newTensor(t.values, func(out **C.tb_tensor) C.tb_status { return C.tb_transpose(t.handle, out) })
}

// CopyFrom writes the elements of source into t.
func (t *Tensor) CopyFrom(source *Tensor) error {
	return call(func() C.tb_status { return C.tb_copy(t.handle, source.handle, nil) })
}

// Close releases the handle.
func (t *Tensor) Close() {
	C.tb_release(t.handle)
	t.handle = nil
	t.pinner.Unpin()
}

func must(tensor *Tensor, err error) *Tensor {
	if err != nil {
		log.Fatal(err)
	}
	return tensor
}

func request(columns int) {
	values, result := make([]float32, 2*columns), make([]float32, 2*columns)
	for i := range values {
		values[i] = float32(i)
	}
	matrix, output := must(Wrap(values, 2, columns)), must(Wrap(result, columns, 2))
	defer matrix.Close()
	defer output.Close()
	view := must(matrix.Transpose())
	defer view.Close()
	if err := output.CopyFrom(view); err != nil {
		log.Fatal(err)
	}
	refusal := output.CopyFrom(matrix)
	fmt.Printf("%d: %v %v %v; %v\n", columns, result[0], result[1], result[2], refusal)
}

func main() {
	var requests sync.WaitGroup
	for columns := 3; columns < 500; columns++ {
		requests.Go(func() { request(columns) })
	}
	requests.Wait()
}
