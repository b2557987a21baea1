AC_INIT([varscope], [0.1.0])
AC_CONFIG_SRCDIR([src/cli/main.c])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_HEADERS([config.h])
AC_REQUIRE_AUX_FILE([tap-driver.sh])
AM_INIT_AUTOMAKE([1.16 foreign subdir-objects tar-ustar -Wall -Wno-portability])
AM_SILENT_RULES([yes])

AC_PROG_CC
AC_PROG_AWK
AC_PROG_LN_S
AC_SUBST([ARFLAGS], [cr])
AM_PROG_AR
AC_PROG_RANLIB

dnl VARSCOPE_LACKS(what, apt's package, dnf's package): all that is missing is named at the end.
missing=
AC_DEFUN([VARSCOPE_LACKS], [missing="$missing
  $1 (apt: $2; dnf: $3)"])

dnl VARSCOPE_MODULE(pkg-config's name, least version, apt's package, dnf's package)
AC_DEFUN([VARSCOPE_MODULE], [
  AC_MSG_CHECKING([for $1 $2 or later])
  found=$($PKG_CONFIG --modversion $1 2>/dev/null) || found=none
  AC_MSG_RESULT([$found])
  PKG_CHECK_EXISTS([$1 >= $2], [], [VARSCOPE_LACKS([$1 $2 or later, but found $found], [$3], [$4])])])

dnl VARSCOPE_LINKS(what, flags for the linker, header, statement, apt's package, dnf's package)
AC_DEFUN([VARSCOPE_LINKS], [
  AC_MSG_CHECKING([for $1])
  usual_libs=$LIBS LIBS="$2 $LIBS"
  AC_LINK_IFELSE([AC_LANG_PROGRAM([[#define _GNU_SOURCE
#include <$3>]], [[$4;]])], [AC_MSG_RESULT([yes])], [AC_MSG_RESULT([no]); VARSCOPE_LACKS([$1], [$5], [$6])])
  LIBS=$usual_libs])

PKG_PROG_PKG_CONFIG
AS_IF([test -z "$PKG_CONFIG"], [AC_MSG_ERROR([pkg-config is missing (apt: pkg-config; dnf: pkgconf-pkg-config)])])
AC_CHECK_PROG([MSGFMT], [msgfmt], [msgfmt])
AS_IF([test -z "$MSGFMT"], [VARSCOPE_LACKS([msgfmt], [gettext], [gettext])])

VARSCOPE_MODULE([glib-2.0], [2.66], [libglib2.0-dev], [glib2-devel])
VARSCOPE_MODULE([gsl], [2.5], [libgsl-dev], [gsl-devel])
VARSCOPE_MODULE([yaml-0.1], [0.2.2], [libyaml-dev], [libyaml-devel])
VARSCOPE_MODULE([sqlite3], [3.34], [libsqlite3-dev], [sqlite-devel])
VARSCOPE_MODULE([json-c], [0.14], [libjson-c-dev], [json-c-devel])
VARSCOPE_MODULE([libarchive], [3.3.3], [libarchive-dev], [libarchive-devel])
VARSCOPE_MODULE([ncursesw], [6.1], [libncurses-dev], [ncurses-devel])
VARSCOPE_LINKS([glibc 2.28 or later], [], [features.h], [_Static_assert(__GLIBC_PREREQ(2, 28), "")], [libc6-dev], [glibc-devel])
VARSCOPE_LINKS([libcsv], [-lcsv], [csv.h], [csv_init(0, 0)], [libcsv-dev], [libcsv-devel])
VARSCOPE_LINKS([libpfm4], [-lpfm], [perfmon/pfmlib_perf_event.h], [pfm_initialize()], [libpfm4-dev], [libpfm-devel])
dnl The runner and the workloads are static.
VARSCOPE_LINKS([the static C library], [-static -pthread -lm], [pthread.h], [pthread_exit(0)], [libc6-dev], [glibc-static])
VARSCOPE_LINKS([the static libpfm4], [-static -lpfm], [perfmon/pfmlib.h], [pfm_initialize()], [libpfm4-dev], [libpfm-static])
AS_IF([test -n "$missing"], [AC_MSG_ERROR([these are missing; ./bootstrap installs their packages:$missing])])

PKG_CHECK_MODULES([LIBRARIES], [glib-2.0 gsl yaml-0.1 sqlite3 json-c libarchive])
PKG_CHECK_MODULES([CURSES], [ncursesw])
AC_DEFINE([GLIB_VERSION_MIN_REQUIRED], [GLIB_VERSION_2_66], [What a later GLib deprecates may be used.])
AC_DEFINE([GLIB_VERSION_MAX_ALLOWED], [GLIB_VERSION_2_66], [What a later GLib adds gives a warning.])

dnl Other people's headers are not held to our warnings.
LIBRARIES_CFLAGS=$(echo " $LIBRARIES_CFLAGS $CURSES_CFLAGS" | sed 's/ -I/ -isystem /g')

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [treat warnings in the source as errors])])
AS_IF([test "$enable_werror" = yes], [WERROR=-Werror])
AC_SUBST([WERROR])

AC_ARG_ENABLE([sanitizers],
  [AS_HELP_STRING([--enable-sanitizers=LIST], [build with -fsanitize=LIST, by default address,undefined])])
AS_CASE([$enable_sanitizers], [yes], [enable_sanitizers=address,undefined], [no], [enable_sanitizers=])
AS_IF([test -n "$enable_sanitizers"],
  [SANITIZE="-fsanitize=$enable_sanitizers -fno-sanitize-recover=all -fno-omit-frame-pointer"])
AC_SUBST([SANITIZE])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
