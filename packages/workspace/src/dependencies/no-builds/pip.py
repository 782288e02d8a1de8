"""pip, unable to start Python: it builds what a wheel names by address, even when told to take wheels only."""

import runpy
import sys


def refuse_builds(event, arguments):
    if event == "subprocess.Popen" and arguments[0] == sys.executable:
        raise PermissionError("Source packages are not built here")


sys.path[:] = [folder for folder in sys.path if folder]
sys.addaudithook(refuse_builds)
runpy.run_module("pip", run_name="__main__")
