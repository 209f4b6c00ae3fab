# Completion of gossipgrid for bash. The words come from the command itself, so they are never out of date.
_gossipgrid() {
    local program=$1 word=$2 previous=$3 command=${COMP_WORDS[1]} words
    COMPREPLY=()
    if ((COMP_CWORD == 1)); then
        words="$("$program" --help | sed -n 's/^  \([a-z][a-z]*\) .*/\1/p') --help --version"
    elif [[ $word == -* ]]; then
        words=$("$program" "$command" --help 2>/dev/null | sed -n 's/^  .\{4\}\(--[a-z-]*\).*/\1/p')
    elif [[ $previous == --set ]]; then
        words=$("$program" list all --json | _gossipgrid_catalog keys)
        compopt -o nospace 2>/dev/null
    elif [[ $command == example ]]; then
        words=$("$program" example | cut -d ' ' -f 1)
    elif [[ $command == list && $previous != --plugin ]]; then
        words="all $("$program" list all --json | _gossipgrid_catalog topics)"
    else
        return # bash completes file names
    fi
    local candidate
    while IFS= read -r candidate; do
        [[ $candidate && $candidate == "$word"* ]] && COMPREPLY+=("$candidate")
    done < <(tr ' ' '\n' <<<"$words" | sort -u)
    return 0
}

# Prints the catalog's sections and kinds, or its dotted keys.
_gossipgrid_catalog() {
    grep -oE '"(section|kind|name)": *"[^"]*"' | awk -F '"' -v wanted="$1" '
        $2 == "section" { section = $4 }
        wanted == "topics" && $2 != "name" { print $4 }
        wanted == "keys" && $2 == "name" { print (section == "" ? "" : section ".") $4 "=" }'
}

complete -o default -F _gossipgrid gossipgrid
