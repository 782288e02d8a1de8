"""pip, unable to start a program: it builds what a wheel names by address, even when told to take wheels only."""

import runpy
import sys


def refuse_programs(event, _):
    if event == "subprocess.Popen":
        raise PermissionError("Source packages are not built here")


sys.path.remove("")
sys.addaudithook(refuse_programs)
runpy.run_module("pip", run_name="__main__")
