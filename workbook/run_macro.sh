#!/bin/sh
# On a Mac, runs one function of xl_logreg.macros. Excel does not wait for it, so it shows its own failure.
cd "$(dirname "$0")" || exit
python=$(iconv -f UTF-16 -t UTF-8 python.txt)
if [ ! -x "$python" ]; then
  problem="Python is no longer at $python. Run xl-logreg install"
elif log=$("$python" -E -P -c "from xl_logreg.excel import launch; launch.press('$1')" 2>&1); then
  exit
else
  problem="Python did not answer ($(printf '%s\n' "$log" | tail -n 1)). Run xl-logreg doctor"
fi
osascript -e 'on run argv' -e 'display alert "Logistic regression" message (item 1 of argv)' \
  -e 'end run' "$problem in a terminal, then try again."
