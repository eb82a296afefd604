//! Makes a Python function of Python's C interface, without PyO3's wrapper around each call.
//!
//! With that wrapper, `getcell` takes about 1.6 times as long.

#![allow(unsafe_code, reason = "see above")]

use std::ffi::CString;
use std::panic::{AssertUnwindSafe, catch_unwind};

use pyo3::exceptions::PyRuntimeError;
use pyo3::ffi;
use pyo3::prelude::*;
use pyo3::types::PyInt;

/// A function that takes its arguments by position.
pub(super) trait PositionalFunction {
    const NAME: &str;

    fn call(py: Python, arguments: &[Bound<PyAny>]) -> PyResult<Py<PyAny>>;
}

pub(super) fn new_function<F: PositionalFunction>(py: Python<'_>) -> PyResult<Bound<'_, PyAny>> {
    let definition = Box::leak(Box::new(ffi::PyMethodDef {
        ml_name: CString::new(F::NAME)?.into_raw(),
        ml_meth: ffi::PyMethodDefPointer { PyCFunctionFast: entry::<F> },
        ml_flags: ffi::METH_FASTCALL,
        ml_doc: c"One of Golly's commands. It takes its arguments by position.".as_ptr(),
    }));
    // SAFETY: The definition is never freed, and its flags match its function. Python returns a
    // new reference, or null with an exception set.
    unsafe {
        let function =
            ffi::PyCFunction_NewEx(definition, std::ptr::null_mut(), std::ptr::null_mut());
        Bound::from_owned_ptr_or_err(py, function)
    }
}

/// # Safety
///
/// Only Python may call this.
unsafe extern "C" fn entry<F: PositionalFunction>(
    _: *mut ffi::PyObject,
    arguments: *mut *mut ffi::PyObject,
    count: ffi::Py_ssize_t,
) -> *mut ffi::PyObject {
    // SAFETY: Python calls a function only on a thread that is attached to the interpreter.
    let py = unsafe { Python::assume_attached() };
    let arguments: &[Bound<PyAny>] = match count {
        0 => &[],
        // SAFETY: Python passes `count` objects, which outlive the call. A `Bound` has the layout
        // of a pointer to an object, and these are only borrowed.
        _ => unsafe { std::slice::from_raw_parts(arguments.cast(), count as usize) },
    };
    // Until PyO3 is told that the thread is attached, it puts off freeing the objects that it owns.
    // Reading whole numbers makes no such objects.
    let call = || match arguments.iter().all(|each| each.is_exact_instance_of::<PyInt>()) {
        true => F::call(py, arguments),
        false => Python::attach(|py| F::call(py, arguments)),
    };
    let panicked = |_| Err(PyRuntimeError::new_err("lifescope has panicked; please report this"));
    match catch_unwind(AssertUnwindSafe(call)).unwrap_or_else(panicked) {
        Ok(result) => result.into_ptr(),
        Err(error) => {
            Python::attach(|py| error.restore(py));
            std::ptr::null_mut()
        }
    }
}
