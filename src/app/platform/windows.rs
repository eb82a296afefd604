//! What the program needs on Windows that winit does not offer: the console, and logging out.

#![expect(unsafe_code, reason = "these calls have no safe wrapper")]

use std::ptr::{null, null_mut};
use std::sync::OnceLock;

use windows_sys::Win32::Foundation::{HWND, LPARAM, LRESULT, WPARAM};
use windows_sys::Win32::System::Console::{FreeConsole, GetConsoleProcessList};
use windows_sys::Win32::UI::Shell::{DefSubclassProc, SetWindowSubclass};
use windows_sys::Win32::UI::WindowsAndMessaging::{
    CreateWindowExW, DispatchMessageW, GetMessageW, MSG, WM_ENDSESSION,
};
use windows_sys::w;

static CLOSE: OnceLock<Box<dyn Fn() + Send + Sync>> = OnceLock::new();

/// Closes the console if it was opened just for this program, as after a double click.
///
/// Linking the program to have no console would not do. It would get none from a shell either, and
/// the shell would not wait for `lifescope run` or see its exit status.
pub(super) fn leave_own_console() {
    let mut process = 0;
    // SAFETY: the list has room for the one entry that is asked for. Rust's standard streams
    // ignore writes once their console is gone.
    unsafe {
        if GetConsoleProcessList(&mut process, 1) == 1 {
            FreeConsole();
        }
    }
}

/// Calls `close` when the user logs out, and delays the logout until the program has ended.
///
/// Windows may end a process as soon as all its windows have answered `WM_ENDSESSION`. So a hidden
/// window on its own thread never answers, which gives the main thread time to close properly.
pub(super) fn on_logging_out(close: impl Fn() + Send + Sync + 'static) {
    _ = CLOSE.set(Box::new(close));
    std::thread::spawn(|| {
        let none = null_mut();
        let mut message = MSG::default();
        // SAFETY: the class's name is static, the other pointers may be null, and the window is
        // subclassed and served by the thread that made it.
        unsafe {
            let window =
                CreateWindowExW(0, w!("STATIC"), null(), 0, 0, 0, 0, 0, none, none, none, null());
            if !window.is_null() && SetWindowSubclass(window, Some(listen), 0, 0) != 0 {
                while GetMessageW(&mut message, none, 0, 0) > 0 {
                    DispatchMessageW(&message);
                }
            }
        }
    });
}

unsafe extern "system" fn listen(
    window: HWND,
    message: u32,
    is_ending: WPARAM,
    reason: LPARAM,
    _subclass: usize,
    _data: usize,
) -> LRESULT {
    if let Some(close) = CLOSE.get().filter(|_| message == WM_ENDSESSION && is_ending != 0) {
        close();
        loop {
            std::thread::park();
        }
    }
    // SAFETY: these are the arguments that Windows gave this procedure.
    unsafe { DefSubclassProc(window, message, is_ending, reason) }
}
