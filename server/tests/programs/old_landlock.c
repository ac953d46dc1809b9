/* Preloaded, it makes a program take the kernel's Landlock for VERSION, or for missing if that is 0.
 * The program then asks only for what such a kernel could enforce. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <stdarg.h>
#include <sys/syscall.h>

static long (*real)(long, ...);

__attribute__((constructor)) static void find_real(void) { real = dlsym(RTLD_NEXT, "syscall"); }

long syscall(long number, ...) {
    long a[6];
    va_list list;
    va_start(list, number);
    for (int i = 0; i < 6; i++) a[i] = va_arg(list, long);
    va_end(list);
    if (number == SYS_landlock_create_ruleset && VERSION == 0) {
        errno = ENOSYS;
        return -1;
    }
    if (number == SYS_landlock_create_ruleset && (int)a[2] == 1) return VERSION;
    return real(number, a[0], a[1], a[2], a[3], a[4], a[5]);
}
