#include "ui/core/terminal.h"

#include "base/error.h"
#include "base/paths.h"
#include "base/text.h"
#include "render/glyphs.h"

#include <curses.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <termios.h>
#include <unistd.h>
#include <wchar.h>

enum { ESCAPE_DELAY_MS = 40, BYTES_PER_CHARACTER = 3, BYTES_PER_MOVE = 7, BYTES_PER_STYLE = 14 };

static const int ending_signals[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT};
static const int crash_signals[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP};

struct Terminal {
    SCREEN *screen;
    GlyphTier tier;
    attr_t attributes[2][STYLE_COUNT]; /* by whether selected, then by style */
    Surface *shown;
    sigset_t usual_mask;
};

/* Signal handlers can reach nothing but static data. */
static volatile sig_atomic_t ending_signal;
static struct sigaction usual_actions[NSIG];
static struct termios usual_modes;
static char leaving_sequence[256];

static void note_ending(int number)
{
    ending_signal = number;
}

/* endwin is not safe in a handler, so this sends what it would have. */
static void restore_and_crash(int number)
{
    G_GNUC_UNUSED const ssize_t written = write(STDOUT_FILENO, leaving_sequence, strlen(leaving_sequence));
    tcsetattr(STDIN_FILENO, TCSANOW, &usual_modes);
    sigaction(number, &usual_actions[number], NULL);
    raise(number);
}

static const char *capability(const char *name)
{
    const char *text = tigetstr(name);
    return text && (intptr_t)text != -1 ? text : "";
}

static void prepare_leaving_sequence(void)
{
    g_snprintf(leaving_sequence, sizeof leaving_sequence, "%s%s%s%s%s", has_mouse() ? "\033[?1006;1000l" : "",
               capability("sgr0"), capability("cnorm"), capability("rmkx"), capability("rmcup"));
}

/* All but the crashes are held back outside terminal_wait: none is then missed just before the wait, and the
 * handlers that curses has for Ctrl-Z and resizing never interrupt curses. */
static void catch_signals(Terminal *terminal)
{
    sigset_t held;
    sigemptyset(&held);
    sigaddset(&held, SIGTSTP);
    sigaddset(&held, SIGWINCH);
    ending_signal = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(ending_signals); i++) {
        const int number = ending_signals[i];
        sigaddset(&held, number);
        sigaction(number, &(struct sigaction){.sa_handler = note_ending}, &usual_actions[number]);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(crash_signals); i++)
        sigaction(crash_signals[i], &(struct sigaction){.sa_handler = restore_and_crash},
                  &usual_actions[crash_signals[i]]);
    pthread_sigmask(SIG_BLOCK, &held, &terminal->usual_mask);
}

static void release_signals(const Terminal *terminal)
{
    pthread_sigmask(SIG_SETMASK, &terminal->usual_mask, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(ending_signals); i++)
        sigaction(ending_signals[i], &usual_actions[ending_signals[i]], NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(crash_signals); i++)
        sigaction(crash_signals[i], &usual_actions[crash_signals[i]], NULL);
}

static GlyphTier choose_tier(void)
{
    const GlyphTier tier = glyphs_tier();
    /* The fonts of the Linux console have no braille. */
    return tier == TIER_BRAILLE && g_str_has_prefix(termname(), "linux") ? TIER_BLOCKS : tier;
}

static void load_theme(Terminal *terminal)
{
    const char *no_colour = g_getenv("NO_COLOR");
    const bool coloured =
        !(no_colour && *no_colour) && has_colors() && start_color() == OK && use_default_colors() == OK;
    /* Terminals with more than 256 colours take numbers as RGB, and agree only on the first eight. */
    const int colours = !coloured ? 0 : COLORS > 256 ? 8 : COLORS;
    short pair = 0;
    for (int selected = 0; selected < 2; selected++) {
        for (Style style = 0; style < STYLE_COUNT; style++) {
            const Look look = theme_look(style, selected, colours);
            attr_t attributes = (look.bold ? A_BOLD : 0) | (look.reverse ? A_REVERSE : 0);
            if (look.foreground != THEME_DEFAULT_COLOUR &&
                init_pair(++pair, look.foreground, look.background) == OK)
                attributes |= COLOR_PAIR(pair);
            terminal->attributes[selected][style] = attributes;
        }
    }
}

/* The binary tarball has one description, for a machine with none. Only the environment can name its folder.
 */
static SCREEN *open_bundled_type(void)
{
    g_autofree char *folder = paths_data("terminfo");
    g_autofree char *users = g_strdup(g_getenv("TERMINFO"));
    g_setenv("TERMINFO", folder, TRUE);
    SCREEN *screen = newterm("xterm-256color", stdout, stdin);
    if (users)
        g_setenv("TERMINFO", users, TRUE);
    else
        g_unsetenv("TERMINFO");
    return screen;
}

static bool start_curses(Terminal *terminal, GError **error)
{
    use_tioctl(TRUE); /* the real size wins over stale LINES and COLUMNS */
    /* A remote machine often has no entry for a newer terminal, and all of those speak xterm's codes. */
    const char *const types[] = {NULL, "xterm-256color", "xterm", "vt100"};
    for (size_t i = 0; i < G_N_ELEMENTS(types) && !terminal->screen; i++)
        terminal->screen = newterm(types[i], stdout, stdin);
    if (!terminal->screen)
        terminal->screen = open_bundled_type();
    if (terminal->screen && *capability("cup"))
        return true;
    const char *name = g_getenv("TERM");
    return error_set(error, ERROR_INPUT,
                     _("the dashboard cannot draw on a terminal of type \"%s\"; set TERM to a type such as "
                       "xterm-256color, or use \"varscope report\" and \"varscope run --batch\""),
                     name ? name : "");
}

Terminal *terminal_open(GError **error)
{
    if (!isatty(STDOUT_FILENO) || tcgetattr(STDIN_FILENO, &usual_modes) != 0) {
        error_set(
            error, ERROR_INPUT,
            _("the dashboard needs a terminal; use \"ssh -t\" to get one, or \"varscope report\" for text"));
        return NULL;
    }
    Terminal *terminal = g_new0(Terminal, 1);
    catch_signals(terminal);
    if (!start_curses(terminal, error)) {
        terminal_close(terminal);
        return NULL;
    }
    cbreak();
    noecho();
    nodelay(stdscr, TRUE);
    keypad(stdscr, TRUE);
    set_escdelay(ESCAPE_DELAY_MS);
    typeahead(-1);
    curs_set(0);
    mousemask(BUTTON1_PRESSED | BUTTON4_PRESSED | BUTTON5_PRESSED, NULL);
    mouseinterval(0);
    terminal->tier = choose_tier();
    load_theme(terminal);
    prepare_leaving_sequence();
    return terminal;
}

int terminal_close(Terminal *terminal)
{
    if (terminal->screen) {
        /* A terminal without a second screen keeps what is on this one, and so may one that was resized. */
        erase();
        refresh();
        endwin();
        putp(capability("cr"));
        putp(capability("ed"));
        fflush(stdout);
        delscreen(terminal->screen);
    }
    release_signals(terminal);
    g_clear_pointer(&terminal->shown, surface_free);
    g_free(terminal);
    return ending_signal == SIGINT ? 0 : ending_signal;
}

Surface *terminal_new_surface(const Terminal *terminal)
{
    return surface_new(COLS, LINES, terminal->tier);
}

static void put_cell(const Terminal *terminal, const Cell *cell, int x, int y)
{
    const attr_t attributes = terminal->attributes[cell->selected][cell->style];
    const int width = (int)text_character_width(cell->character);
    /* A character that the C library gives another width would shift the rest of the row. */
    if (terminal->tier == TIER_ASCII || !glyphs_in_locale(cell->character) ||
        wcwidth((wchar_t)cell->character) != width) {
        for (int i = 0; i < width; i++)
            mvaddch(y, x + i, (chtype)glyphs_ascii(cell->character) | attributes);
        return;
    }
    wchar_t text[G_N_ELEMENTS(cell->marks) + 2] = {(wchar_t)cell->character};
    for (size_t i = 0;
         i < G_N_ELEMENTS(cell->marks) && cell->marks[i] && wcwidth((wchar_t)cell->marks[i]) == 0; i++)
        text[i + 1] = (wchar_t)cell->marks[i];
    cchar_t character;
    setcchar(&character, text, attributes & ~A_COLOR, (short)PAIR_NUMBER(attributes), NULL);
    mvadd_wch(y, x, &character);
}

static size_t estimate_bytes(const Surface *before, const Surface *after)
{
    const bool same_size = before && before->width == after->width && before->height == after->height;
    int bytes = 0;
    for (int i = 0, last = -1; i < after->width * after->height; i++) {
        if (same_size && cell_equal(&before->cells[i], &after->cells[i]))
            continue;
        bytes += BYTES_PER_CHARACTER + (last == i - 1 ? 0 : BYTES_PER_MOVE);
        bytes += last >= 0 && after->cells[last].style == after->cells[i].style ? 0 : BYTES_PER_STYLE;
        last = i;
    }
    return (size_t)bytes;
}

size_t terminal_show(Terminal *terminal, Surface *surface)
{
    const size_t bytes = estimate_bytes(terminal->shown, surface);
    g_clear_pointer(&terminal->shown, surface_free);
    terminal->shown = surface;
    if (bytes == 0)
        return 0;
    erase();
    for (int y = 0; y < surface->height; y++) {
        for (int x = 0; x < surface->width; x++) {
            const Cell *cell = surface_cell(surface, x, y);
            if (cell->character && (cell->character != ' ' || cell->selected || cell->style == STYLE_TAB))
                put_cell(terminal, cell, x, y);
        }
    }
    refresh();
    return bytes;
}

bool terminal_wait(Terminal *terminal, int wake_fd, gint64 timeout_us)
{
    struct pollfd watched[] = {{.fd = STDIN_FILENO, .events = POLLIN}, {.fd = wake_fd, .events = POLLIN}};
    timeout_us = MAX(timeout_us, 0);
    const struct timespec timeout = {timeout_us / G_USEC_PER_SEC, timeout_us % G_USEC_PER_SEC * 1000};
    ppoll(watched, G_N_ELEMENTS(watched), &timeout, &terminal->usual_mask);
    if (watched[0].revents & (POLLHUP | POLLERR | POLLNVAL))
        ending_signal = SIGHUP;
    return ending_signal == 0;
}

static Input read_mouse(void)
{
    MEVENT event;
    if (getmouse(&event) != OK)
        return (Input){.key = INPUT_NONE};
    const Key key = event.bstate & BUTTON1_PRESSED   ? INPUT_CLICK
                    : event.bstate & BUTTON4_PRESSED ? INPUT_UP
                    : event.bstate & BUTTON5_PRESSED ? INPUT_DOWN
                                                     : INPUT_NONE;
    return (Input){.key = key, .x = event.x, .y = event.y};
}

static Key translate_key(wint_t code, bool function_key)
{
    static const struct {
        wint_t code;
        Key key;
    } function_keys[] = {
        {KEY_UP, INPUT_UP},
        {KEY_DOWN, INPUT_DOWN},
        {KEY_LEFT, INPUT_LEFT},
        {KEY_RIGHT, INPUT_RIGHT},
        {KEY_PPAGE, INPUT_PAGE_UP},
        {KEY_NPAGE, INPUT_PAGE_DOWN},
        {KEY_HOME, INPUT_HOME},
        {KEY_END, INPUT_END},
        {KEY_BTAB, INPUT_BACK_TAB},
        {KEY_ENTER, INPUT_ENTER},
        {KEY_BACKSPACE, INPUT_BACKSPACE},
        {KEY_DC, INPUT_DELETE},
    };
    if (!function_key)
        return code == '\b' || code == 0x7f ? INPUT_BACKSPACE : code;
    for (size_t i = 0; i < G_N_ELEMENTS(function_keys); i++)
        if (function_keys[i].code == code)
            return function_keys[i].key;
    return INPUT_NONE;
}

bool terminal_read(Terminal *terminal, Input *input)
{
    wint_t code;
    const int kind = get_wch(&code);
    if (kind == ERR)
        return false;
    const bool function_key = kind == KEY_CODE_YES;
    *input =
        function_key && code == KEY_MOUSE ? read_mouse() : (Input){.key = translate_key(code, function_key)};
    if (input->key == KEY_CONTROL('L') || (function_key && code == KEY_RESIZE)) {
        clearok(curscr, TRUE);
        g_clear_pointer(&terminal->shown, surface_free);
    }
    return true;
}
