#!/bin/bash
# Stands in for a compiler. An object is the preprocessed source, and a link joins objects and libraries.
# With HOLD set, a compile makes HOLD.reached once it has read its files, and waits there until HOLD.released exists.
# With DEAF set too, it ignores SIGTERM.
flags=() inputs=() folders=() source=
IFS=: read -ra later <<< "$LIBRARY_PATH"
while [ $# -gt 0 ]; do
    case $1 in
    -o) output=$2 && shift ;;
    -c) source=$2 && shift ;;
    -MF | -isystem | -include) flags+=("$1" "$2") && shift ;;
    -I* | -D* | -MD) flags+=("$1") ;;
    -L*) folders+=("${1#-L}") ;;
    -l*)
        for folder in "${folders[@]}" "${later[@]}"; do
            [ -f "$folder/lib${1#-l}.a" ] && inputs+=("$folder/lib${1#-l}.a") && break
        done
        ;;
    -Map=*) date +%N > "${1#-Map=}" ;;
    *.o) inputs+=("$1") ;;
    esac
    shift
done
[ -z "$source" ] && exec cat "${inputs[@]}" > "$output"
text=$(cpp -P -x c++ -nostdinc "${flags[@]}" "$source") || exit 1
if [ -n "$HOLD" ]; then
    [ -n "$DEAF" ] && trap "" TERM
    passes=$(mktemp)
    echo $$ > "$HOLD.reached"
    until [ -e "$HOLD.released" ]; do sleep 0.02; done
    rm -f "$passes"
fi
echo "$source" >> "$RECORDS/compiled"
echo "$text" > "$output"
