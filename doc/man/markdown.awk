# Turns a page of the manual into man(7) source. It knows what those pages use: headings, paragraphs, lists,
# fenced code, links, `code`, **bold**, and tables, each row of which becomes a tagged paragraph.

function escape(text,    result, i, character) {
    for (i = 1; i <= length(text); i++) {
        character = substr(text, i, 1)
        result = result (character in escapes ? escapes[character] : character)
    }
    return result
}

# A link to another page is followed by that page's name.
function unlink(text,    result, parts) {
    while (match(text, /\[[^][]*\]\([^()]*\)/)) {
        split(substr(text, RSTART + 1, RLENGTH - 2), parts, /\]\(|#/)
        result = result substr(text, 1, RSTART - 1) parts[1] (parts[2] == "" || parts[2] == parts[1] ? "" : " (" parts[2] ")")
        text = substr(text, RSTART + RLENGTH)
    }
    return result text
}

function prose(text,    result, count, parts, i) {
    count = split(unlink(text), parts, /`|\*\*/)
    for (i = 1; i <= count; i++)
        result = result (i % 2 ? escape(parts[i]) : "\\fB" escape(parts[i]) "\\fR")
    return "\\&" result
}

function row(    cells, count, i) {
    gsub(/^\| *| *\|$/, "")
    count = split($0, cells, / *\| */)
    if (!in_block)
        has_default = cells[2] == "Default"
    else if (cells[1] !~ /^-+$/) {
        print ".TP\n" prose(cells[1]) "\n" prose(cells[count]) "."
        if (has_default && cells[2] != "")
            print prose("Default: " cells[2]) "."
    }
}

BEGIN {
    count = split("\\ \\e - \\- ' \\(aq ` \\(ga ~ \\(ti ^ \\(ha", pairs, " ")
    for (i = 1; i < count; i += 2)
        escapes[pairs[i]] = pairs[i + 1]
}

/^```/ { print (in_code = !in_code) ? ".PP\n.RS 4\n.EX" : ".EE\n.RE"; next }
in_code { print "\\&" escape($0); next }
/^$/ { in_block = 0; next }
/^# / { next }
sub(/^##+ /, "") { print ".SH " toupper($0); next }
/^    / && !in_block { print ".PP\n.RS 4\n.EX\n\\&" escape(substr($0, 5)) "\n.EE\n.RE"; next }
/^\|/ { row(); in_block = 1; next }
sub(/^- /, "") { print ".IP \\(bu 2"; in_block = 1 }
!in_block { print ".PP"; in_block = 1 }
{ sub(/^ +/, ""); print prose($0) }
