#include "remote/far_machine.h"

#include "base/error.h"
#include "measure/scratch.h"
#include "runner/protocol.h"

#include <limits.h>
#include <math.h>

enum { MAX_ERRNO = 4095 };

bool far_machine_ask(Channel *channel, double patience_s, GError **error)
{
    Message message;
    FILE *stream = message_begin(&message, "enter");
    protocol_put_number(stream, "patience_s", (int64_t)ceil(patience_s));
    for (const char *const *file = machine_record_files; *file; file++) {
        protocol_put_text(stream, "fact", "/");
        protocol_append(stream, *file, strlen(*file));
    }
    return message_send(&message, channel, error);
}

/* The file's name is ours; only its bytes are the runner's. */
static bool keep_fact(const char *root, const char *file, const Field *field, GError **error)
{
    g_autofree char *path = g_build_filename(root, file, NULL);
    g_autofree char *folder = g_path_get_dirname(path);
    g_mkdir_with_parents(folder, 0700);
    return field->length <= VISIT_FACT_BYTES &&
           g_file_set_contents_full(path, field->value, (gssize)field->length, G_FILE_SET_CONTENTS_NONE, 0600,
                                    error);
}

static bool read_answer(char *fields, const char *root, const char **far_folder, GError **error)
{
    const char *const *file = machine_record_files;
    int64_t failure = -1;
    bool valid = true;
    for (Field field; valid && protocol_next(&fields, &field);) {
        if (field_is(&field, "fact"))
            valid = *file && keep_fact(root, *file++, &field, error);
        else if (field_is(&field, "absent"))
            valid = *file++ != NULL;
        else if (field_is(&field, "folder"))
            *far_folder = field.value;
        else if (field_is(&field, "errno"))
            valid = field_numbers(&field, &failure, 1) && failure <= MAX_ERRNO;
    }
    if (valid && failure > 0)
        return error_set(error, ERROR_INPUT,
                         _("cannot create a scratch folder there: %s; set TMPDIR there to a writable folder"),
                         g_strerror((int)failure));
    return valid && failure == 0 && !*file && g_path_is_absolute(*far_folder) &&
           strlen(*far_folder) < PATH_MAX;
}

MachineRecord *far_machine_take_answer(char *line, const char *scratch, char **far_folder, GError **error)
{
    g_autofree char *root = g_build_filename(scratch, ".varscope-far-machine", NULL);
    const char *folder = "";
    const bool valid = g_str_equal(protocol_verb(&line), "enter") && read_answer(line, root, &folder, error);
    MachineRecord *record = valid ? machine_record_read(root) : NULL;
    scratch_remove(root);
    *far_folder = g_strdup(folder);
    return record;
}
