-- Excel's sandbox lets a macro start a program only through a script in this folder.
on RunMacro(macroName)
	do shell script "/bin/sh ~/.xl_logreg/run_macro.sh " & quoted form of macroName & " >/dev/null 2>&1 &"
	return ""
end RunMacro
