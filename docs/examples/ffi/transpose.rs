// Usage: rustc --edition 2021 transpose.rs && ./transpose path/to/libtblob.so
use std::ffi::{c_char, c_int, c_void, CStr, CString};
use std::ptr::null_mut;

type Handle = *mut c_void;
const RTLD_NOW: c_int = 2;
const TB_FLOAT32: i32 = 0;

extern "C" {
    fn dlopen(path: *const c_char, flags: c_int) -> Handle;
    fn dlsym(library: Handle, name: *const c_char) -> Handle;
}

unsafe fn find<F>(library: Handle, name: &str) -> F {
    let text = CString::new(name).unwrap();
    let address = dlsym(library, text.as_ptr());
    assert!(!address.is_null(), "no {name}");
    std::mem::transmute_copy(&address)
}

struct Tensor(Handle, extern "C" fn(Handle));

impl Drop for Tensor {
    fn drop(&mut self) {
        (self.1)(self.0)
    }
}

fn main() -> Result<(), String> {
    let path = CString::new(std::env::args().nth(1).ok_or("no library given")?).unwrap();
    let library = unsafe { dlopen(path.as_ptr(), RTLD_NOW) };
    assert!(!library.is_null(), "cannot load {path:?}");
    let last_error: extern "C" fn() -> *const c_char = unsafe { find(library, "tb_last_error") };
    let wrap: extern "C" fn(*mut f32, *const i64, i32, i32, Handle, *mut Handle) -> i32 =
        unsafe { find(library, "tb_wrap") };
    let transpose: extern "C" fn(Handle, *mut Handle) -> i32 =
        unsafe { find(library, "tb_transpose") };
    let copy: extern "C" fn(Handle, Handle, Handle) -> i32 = unsafe { find(library, "tb_copy") };

    let check = |status| match status {
        0 => Ok(()),
        _ => Err(unsafe { CStr::from_ptr(last_error()) }.to_string_lossy().into_owned()),
    };
    let make = |call: &dyn Fn(*mut Handle) -> i32| {
        let mut tensor = Tensor(null_mut(), unsafe { find(library, "tb_release") });
        check(call(&mut tensor.0)).map(|()| tensor)
    };

    let (mut values, mut result) = ([0.0, 1.0, 2.0, 3.0, 4.0, 5.0], [0.0f32; 6]);
    let (from, to) = (values.as_mut_ptr(), result.as_mut_ptr());
    let matrix = make(&|out| wrap(from, [2, 3].as_ptr(), 2, TB_FLOAT32, null_mut(), out))?;
    let output = make(&|out| wrap(to, [3, 2].as_ptr(), 2, TB_FLOAT32, null_mut(), out))?;
    check(copy(output.0, make(&|out| transpose(matrix.0, out))?.0, null_mut()))?;
    let refusal = check(copy(output.0, matrix.0, null_mut())).unwrap_err();
    println!("{}\n{refusal}", result.map(|value| value.to_string()).join(" "));
    Ok(())
}
