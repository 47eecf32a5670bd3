# Prints a header as Doxygen should see it. It relies on the layout that clang-format gives.
#
# - graze::detail is left out.
# - A built-in broad phase gets the operations of its internal base class as its own.
# - Declarations that need no comment in the source get a standard one.
#
# Lines are blanked and not dropped, so that a warning names the right one.

function print_operations(    base, line, before, comment, is_public) {
    base = "include/graze/broad/detail/broad_phase_base.hpp"
    while ((getline line < base) > 0 && line != "protected:") {
        if (line ~ /\/\/\//) comment = line
        # Accessors that stand together share a comment.
        if (is_public && line ~ /nodiscard/ && before ~ /nodiscard/) print comment
        if (is_public) print line
        if (line == "public:") is_public = 1
        before = line
    }
    close(base)
}

function flush() {
    if (held != "") print held
    held = ""
}

/^namespace (graze::)?detail(::[a-z]+)? \{/ { last_hidden = "^} // namespace (graze::)?detail" }
/^struct (detail|std)::/ {
    last_hidden = "};$"
    if ($0 !~ /\{\};$/) last_hidden = "^};"
    if (held != "") print ""
    held = ""
}
last_hidden != "" {
    if ($0 ~ last_hidden) last_hidden = ""
    print ""
    next
}

# Whether this line is hidden depends on the next.
{ flush() }
/^template </ {
    held = $0
    next
}

sub(/ : public detail::BroadPhaseBase<.*>/, "") { is_broad_phase = 1 }
is_broad_phase && /^};/ {
    print_operations()
    is_broad_phase = 0
}

/^using [A-Za-z0-9]+ = [A-Za-z]+<(2|3|float)>;$/ {
    split($4, parts, /[<>]/)
    space = parts[2] == "float" ? "" : parts[2] "D and "
    $0 = "/** " parts[1] " in " space "`float`. */ " $0
}
/^    friend bool operator==.*= default;$/ { $0 = "/** Compares every field exactly. */" $0 }
/^    [A-Za-z]+(& operator=)?\(const [A-Za-z]+&\) = default;$/ { $0 = "/** A move copies too, so its source stays whole. */" $0 }
/^    ~[A-Za-z]+\(\) = default;$/ { $0 = "" }

{ print }
END { flush() }
