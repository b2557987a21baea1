"""Turns the output of `tmux capture-pane -e` into an SVG picture.

Braille, blocks and lines are drawn as shapes, and each character has its own place, so no font can bend a plot.
"""
import html
import re
import sys
from collections import defaultdict

WIDTH, HEIGHT, MARGIN = 8, 16, 10  # a cell, and the edge, in pixels
PAPER, INK = "#1b1d23", "#dcdfe4"
COLOURS = [PAPER, "#e8707a", "#98c379", "#e5c07b", "#61afef", "#c678dd", "#56b6c2", INK]
BRAILLE_DOTS = [(0, 0), (0, 1), (0, 2), (1, 0), (1, 1), (1, 2), (0, 3), (1, 3)]  # by bit
ARMS = {"─": "lr", "│": "ud", "┌": "rd", "┐": "ld", "└": "ru", "┘": "lu", "├": "udr", "┤": "udl",
        "┬": "lrd", "┴": "lru", "┼": "lrud"}
ARM_BOXES = {"l": (0, 8, 5, 1), "r": (4, 8, 4, 1), "u": (4, 0, 1, 9), "d": (4, 8, 1, 8)}
BLOCKS = {"▀": (0, 0, 8, 8), "━": (0, 7, 8, 3), "▐": (4, 0, 4, 16)}
BLOCKS.update({chr(0x2580 + n): (0, HEIGHT - 2 * n, WIDTH, 2 * n) for n in range(1, 9)})
BLOCKS.update({chr(0x2590 - n): (0, 0, n, HEIGHT) for n in range(1, 8)})
PLAIN = {"ink": INK, "paper": PAPER, "bold": False, "dim": False, "reverse": False}
SWITCHES = {0: PLAIN, 1: {"bold": True}, 2: {"dim": True}, 7: {"reverse": True}, 22: {"bold": False, "dim": False},
            27: {"reverse": False}, 39: {"ink": INK}, 49: {"paper": PAPER}}


def colour(index):
    """One of xterm's 256."""
    if index < 16:
        return COLOURS[index % 8]
    if index >= 232:
        return "#" + "%02x" % (8 + 10 * (index - 232)) * 3
    levels = ((index - 16) // weight % 6 for weight in (36, 6, 1))
    return "#" + "".join("%02x" % (level and 55 + 40 * level) for level in levels)


def restyle(style, parameters):
    codes = (int(code or 0) for code in parameters.split(";"))
    for code in codes:
        if code in SWITCHES:
            style.update(SWITCHES[code])
        elif code // 10 in (3, 4, 9, 10):
            index = (next(codes), next(codes))[1] if code % 10 == 8 else code % 10
            style["ink" if code // 10 in (3, 9) else "paper"] = colour(index)


def boxes(character):
    """As (x, y, width, height) within the cell; none for a letter."""
    if "\u2800" <= character <= "\u28ff":
        return [(1 + 4 * x, 1 + 4 * y, 2.4, 2.4) for bit, (x, y) in enumerate(BRAILLE_DOTS) if ord(character) >> bit & 1]
    return [BLOCKS[character]] if character in BLOCKS else [ARM_BOXES[arm] for arm in ARMS.get(character, "")]


def cells(lines):
    style = dict(PLAIN)
    for row, line in enumerate(lines):
        column = 0
        for parameters, character in re.findall(r"\x1b\[([\d;]*)m|(.)", line):
            if character:
                yield MARGIN + column * WIDTH, MARGIN + row * HEIGHT, character, style
                column += 1
            else:
                restyle(style, parameters)


def main():
    papers, shapes, letters = defaultdict(str), defaultdict(str), defaultdict(list)
    lines = sys.stdin.read().splitlines()
    width, height = 0, len(lines) * HEIGHT + 2 * MARGIN
    for x, y, character, style in cells(lines):
        width = max(width, x + WIDTH + MARGIN)
        ink, paper = (style["paper"], style["ink"]) if style["reverse"] else (style["ink"], style["paper"])
        fill = f'fill="{ink}"' + ' opacity=".6"' * style["dim"]
        if paper != PAPER:
            papers[f'fill="{paper}"'] += f"M{x} {y}h{WIDTH}v{HEIGHT}h-{WIDTH}z"
        for left, top, across, down in boxes(character):
            shapes[fill] += f"M{x + left} {y + top}h{across}v{down}h-{across}z"
        if character != " " and not boxes(character):
            font = fill + ' font-weight="bold"' * style["bold"]
            letters[font].append(f'<text x="{x}" y="{y + 12}">{html.escape(character)}</text>')
    print(f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" '
          'font-family="DejaVu Sans Mono, Menlo, Consolas, monospace" font-size="13">')
    print(f'<rect width="{width}" height="{height}" rx="6" fill="{PAPER}"/>')
    for fill, path in [*papers.items(), *shapes.items()]:
        print(f'<path {fill} d="{path}"/>')
    for font, texts in letters.items():
        print(f'<g {font}>{"".join(texts)}</g>')
    print("</svg>")


main()
