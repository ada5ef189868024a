"""Linux's system calls: those that student code may make, and those that confine it. Others fail, for root too."""

import ctypes
import errno
import fcntl
import os
import signal
import struct
import tempfile
import termios
from collections.abc import Callable

import pyseccomp as seccomp

_ALLOWED = """
    read write readv writev pread64 pwrite64 lseek close dup dup2 dup3 fsync fdatasync ftruncate flock sendto recvfrom
    stat lstat fstat newfstatat statx access faccessat faccessat2 readlink readlinkat getdents getdents64
    getcwd chdir mkdir mkdirat rmdir unlink unlinkat rename renameat renameat2
    mmap munmap mremap mprotect brk futex rseq set_robust_list sched_yield sched_getaffinity
    rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack restart_syscall exit exit_group
    poll ppoll select pselect6 nanosleep clock_nanosleep clock_gettime clock_getres gettimeofday time times
    getpid gettid getuid geteuid getgid getegid getrandom getrusage getrlimit uname sysinfo
""".split()  # noqa: SIM905
_CLONE_THREAD = 0x10000
_MADVISE_HINTS = (4, 8, 14)  # give memory back, at once or lazily, or use huge pages
_PR_SET_PDEATHSIG, _PR_SET_SECCOMP, _PR_SET_NO_NEW_PRIVS, _SECCOMP_MODE_FILTER = 1, 22, 38, 2
_LIBC = ctypes.CDLL(None, use_errno=True)


def system_call(name: str, *arguments: object) -> int:
    """Make a call that Python has no function for."""
    numbered = (seccomp.resolve_syscall(seccomp.Arch.NATIVE, name), *arguments)
    result: int = _LIBC.syscall(*(ctypes.c_long(each) if isinstance(each, int) else each for each in numbered))
    if result < 0:
        raise OSError(ctypes.get_errno(), f"{name}: {os.strerror(ctypes.get_errno())}")
    return result


def forbid_new_privileges() -> None:
    """Landlock and seccomp both ask for this first. Children inherit it."""
    system_call("prctl", _PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)


def _compile_filter() -> bytes:
    rules = seccomp.SyscallFilter(seccomp.ERRNO(errno.EPERM))

    def allow(name: str, *conditions: object) -> None:
        if seccomp.resolve_syscall(seccomp.Arch.NATIVE, name) >= 0:
            rules.add_rule(seccomp.ALLOW, name, *conditions)

    for name in _ALLOWED:
        allow(name)
    for name, flags in (("open", 1), ("openat", 2)):
        # Early Landlock lets a file that is open only for reading be truncated.
        allow(name, seccomp.Arg(flags, seccomp.MASKED_EQ, os.O_TRUNC, 0))
        for mode in (os.O_WRONLY, os.O_RDWR):
            allow(name, seccomp.Arg(flags, seccomp.MASKED_EQ, os.O_ACCMODE, mode))
    locks = (fcntl.F_GETLK, fcntl.F_SETLK)  # for SQLite
    for command in (fcntl.F_GETFD, fcntl.F_SETFD, fcntl.F_GETFL, fcntl.F_DUPFD_CLOEXEC, *locks):
        allow("fcntl", seccomp.Arg(1, seccomp.EQ, command))  # F_SETOWN could signal another process
    for request in (termios.TCGETS, termios.FIOCLEX, termios.FIONCLEX):
        allow("ioctl", seccomp.Arg(1, seccomp.EQ, request))
    for hint in _MADVISE_HINTS:
        allow("madvise", seccomp.Arg(2, seccomp.EQ, hint))
    allow("prlimit64", seccomp.Arg(0, seccomp.EQ, 0), seccomp.Arg(2, seccomp.EQ, 0))  # to read its own limits
    allow("clone", seccomp.Arg(0, seccomp.MASKED_EQ, _CLONE_THREAD, _CLONE_THREAD))  # threads, but no processes
    rules.add_rule(seccomp.ERRNO(errno.ENOSYS), "clone3")  # Its flags cannot be inspected; libc then uses clone.
    with tempfile.TemporaryFile() as program:
        rules.export_bpf(program)
        program.seek(0)
        return program.read()


def prepare_filter() -> Callable[[], None]:
    """Compile the filter once. Each child calls the result, to take the filter on and to die with its parent."""
    compiled = _compile_filter()
    instructions = ctypes.create_string_buffer(compiled, len(compiled))
    forbid_new_privileges()

    def install() -> None:
        program = struct.pack("HP", len(compiled) // 8, ctypes.addressof(instructions))
        system_call("prctl", _PR_SET_PDEATHSIG, signal.SIGKILL, 0, 0, 0)
        system_call("prctl", _PR_SET_SECCOMP, _SECCOMP_MODE_FILTER, program, 0, 0)

    return install
