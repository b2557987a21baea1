#include "base/bytes.h"

/* The expected bytes are those of Python's struct.pack("<fd", 1.5, -2), and of LEB128. */
static const guint8 sample[] = {0xac, 0x02, 0, 0, 0xc0, 0x3f, 0, 0, 0, 0, 0, 0, 0, 0xc0, 2, 0xc2, 0xb5};

static void test_layout(void)
{
    g_autoptr(GByteArray) bytes = g_byte_array_new();
    bytes_put_size(bytes, 300);
    bytes_put_float(bytes, 1.5F);
    bytes_put_double(bytes, -2);
    bytes_put_string(bytes, "µ");
    g_assert_cmpmem(bytes->data, bytes->len, sample, sizeof sample);
}

static void test_reads_all_or_fails(void)
{
    for (size_t size = 0; size <= sizeof sample; size++) {
        ByteReader reader = bytes_reader(sample, size);
        g_assert_cmpuint(bytes_get_size(&reader, 300), ==, size >= 2 ? 300 : 0);
        g_assert_cmpfloat(bytes_get_float(&reader), ==, size >= 6 ? 1.5 : 0);
        g_assert_cmpfloat(bytes_get_double(&reader), ==, size >= 14 ? -2 : 0);
        g_autofree char *text = bytes_get_string(&reader);
        g_assert_cmpstr(text, ==, size == sizeof sample ? "µ" : "");
        g_assert_cmpint(reader.failed, ==, size < sizeof sample);
    }
}

static void test_refuses_the_impossible(void)
{
    ByteReader reader = bytes_reader(sample, sizeof sample);
    g_assert_true(bytes_get_size(&reader, 299) == 0 && reader.failed);
    reader = bytes_reader(sample, sizeof sample);
    g_assert_true(bytes_get_count(&reader, 1) == 0 && reader.failed);
    reader = bytes_reader("\x80\x80\x80\x80\x80\x80\x80\x80\x80\x80\x80\x01", 12);
    g_assert_true(bytes_get_size(&reader, SIZE_MAX) == 0 && reader.failed);
    reader = bytes_reader("\x01\xff", 2);
    g_autofree char *text = bytes_get_string(&reader);
    g_assert_true(text[0] == '\0' && reader.failed);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/bytes/layout", test_layout);
    g_test_add_func("/bytes/cut-short", test_reads_all_or_fails);
    g_test_add_func("/bytes/impossible", test_refuses_the_impossible);
    return g_test_run();
}
