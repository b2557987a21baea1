/* Where varscope's own files are: in the build folder if it runs from there, else in the installed tree
 * around it. $VARSCOPE_BUILD names the build folder for programs that lie elsewhere, such as the tests. The
 * caller frees every result. */
#pragma once

/* A file of the data folder, such as "events/default". */
char *paths_data(const char *relative_path);

/* A helper program, such as "varscope-runner". */
char *paths_helper(const char *name);

/* The same for a machine that `uname -m` calls `architecture`. There may be no such file. */
char *paths_helper_for(const char *architecture, const char *name);

/* The folder of the message catalogues. */
char *paths_catalogues(void);

/* The varscope program itself. */
char *paths_program(void);

/* $VARSCOPE_STORE, else store.db in the user's data folder. */
char *paths_default_store(void);

/* A file's name without its folder and extension, in UTF-8: what a campaign is named after. */
char *paths_stem(const char *path);

/* Removes a folder of the user's own, with all in it. Links are not followed. */
void paths_remove_tree(const char *path);
