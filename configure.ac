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

PKG_CHECK_MODULES([LIBRARIES], [glib-2.0 >= 2.66 gsl yaml-0.1 sqlite3 >= 3.34 json-c libarchive])
PKG_CHECK_MODULES([CURSES], [ncursesw])
AC_DEFINE([GLIB_VERSION_MIN_REQUIRED], [GLIB_VERSION_2_66], [What a later GLib deprecates may be used.])

dnl VARSCOPE_NEED(header, library, function, Debian package): for libraries with no pkg-config file.
AC_DEFUN([VARSCOPE_NEED], [
  AC_CHECK_HEADER([$1], [], [AC_MSG_ERROR([$1 is missing; on Debian, install $4])])
  AC_CHECK_LIB([$2], [$3], [:], [AC_MSG_ERROR([lib$2 is missing; on Debian, install $4])])])
VARSCOPE_NEED([perfmon/pfmlib_perf_event.h], [pfm], [pfm_initialize], [libpfm4-dev])
VARSCOPE_NEED([csv.h], [csv], [csv_init], [libcsv-dev])
VARSCOPE_NEED([xgboost/c_api.h], [xgboost], [XGBoosterCreate], [libxgboost-dev])
VARSCOPE_NEED([libsvm/svm.h], [svm], [svm_train], [libsvm-dev])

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
