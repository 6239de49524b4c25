// Transposes matrices on many threads, each of which also makes a mistake and prints its message.
// ../../ffi.md has the commands that write bindings.rs and build this.
use std::ffi::CStr;
use std::marker::PhantomData;
use std::ptr::{null, null_mut};

#[allow(dead_code, non_camel_case_types, non_upper_case_globals)]
mod sys {
    include!("bindings.rs");
}

type Result<T> = std::result::Result<T, String>;

/// A Rust thread is a system thread, so the message is this call's.
fn check(status: sys::tb_status) -> Result<()> {
    if status == sys::TB_OK {
        return Ok(());
    }
    let message = unsafe { CStr::from_ptr(sys::tb_last_error()) };
    Err(message.to_string_lossy().into_owned())
}

/// A handle that releases itself, and cannot outlive the memory that it borrows.
struct Tensor<'a>(*mut sys::tb_tensor, PhantomData<&'a mut [f32]>);

impl Drop for Tensor<'_> {
    fn drop(&mut self) {
        unsafe { sys::tb_release(self.0) }
    }
}

impl<'a> Tensor<'a> {
    fn make(call: impl FnOnce(*mut *mut sys::tb_tensor) -> sys::tb_status) -> Result<Self> {
        let mut handle = null_mut();
        check(call(&mut handle)).map(|()| Tensor(handle, PhantomData))
    }

    fn wrap(values: &'a mut [f32], shape: &[i64]) -> Result<Self> {
        let count = shape.iter().try_fold(1i64, |count, &extent| count.checked_mul(extent));
        if count != Some(values.len() as i64) {
            return Err(format!("{} values do not fit shape {shape:?}", values.len()));
        }
        let (data, ndim) = (values.as_mut_ptr().cast(), shape.len() as i32);
        Self::make(|out| unsafe {
            sys::tb_wrap(data, shape.as_ptr(), ndim, sys::TB_FLOAT32, null(), out)
        })
    }

    fn transpose(&self) -> Result<Self> {
        Self::make(|out| unsafe { sys::tb_transpose(self.0, out) })
    }

    fn copy_from(&mut self, source: &Tensor) -> Result<()> {
        check(unsafe { sys::tb_copy(self.0, source.0, null()) })
    }
}

fn request(columns: i64) -> Result<String> {
    let mut values: Vec<f32> = (0..2 * columns).map(|value| value as f32).collect();
    let mut result = vec![0.0; values.len()];
    let matrix = Tensor::wrap(&mut values, &[2, columns])?;
    let mut output = Tensor::wrap(&mut result, &[columns, 2])?;
    output.copy_from(&matrix.transpose()?)?;
    let refusal = output.copy_from(&matrix).unwrap_err();
    drop(output);
    Ok(format!("{columns}: {} {} {}; {refusal}", result[0], result[1], result[2]))
}

fn main() -> Result<()> {
    let threads: Vec<_> = (3..500).map(|n| std::thread::spawn(move || request(n))).collect();
    for thread in threads {
        println!("{}", thread.join().unwrap()?);
    }
    Ok(())
}
