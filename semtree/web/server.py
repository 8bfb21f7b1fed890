"""Start the app."""

import os
import socket
from collections.abc import Sequence
from pathlib import Path

from streamlit.web import cli

from semtree import store
from semtree.util import paths
from semtree.util.errors import SemtreeError

ADDRESS = "127.0.0.1"
# Flags, because Streamlit would let a config file in the working folder open the server up.
_OPTIONS = {
    "server.address": ADDRESS,
    "server.showEmailPrompt": "false",
    "server.fileWatcherType": "none",
    "browser.serverAddress": ADDRESS,
    "browser.gatherUsageStats": "false",
    # A full collection after every redraw of a progress bar would starve the run behind it.
    "runner.postScriptGC": "false",
}


def serve(
    port: int | None, models: Sequence[Path], data: Path | None, device: str, *, browser: bool
) -> None:
    """Check what the app is to be given, and run it until it is interrupted."""
    if device != "auto":
        from semtree.nn.runtime import devices

        os.environ[devices.DEVICE_VARIABLE] = str(devices.choose_device(device))
    if models:
        folders = [store.locate(model).resolve() for model in models]
        for folder in folders:
            store.read_manifest(folder, store.Manifest)
        os.environ[store.MODELS_VARIABLE] = os.pathsep.join(map(str, folders))
    if data:
        if not (data / "sst").is_dir():
            raise SemtreeError(f"{data} has no folder sst; check --data")
        os.environ[paths.DATA_VARIABLE] = str(data.resolve())
    options = dict(_OPTIONS)
    if port is not None:
        options["server.port"] = str(_free(port))
    if not browser:
        options["server.headless"] = "true"
    flags = [f"--{name}={value}" for name, value in options.items()]
    cli.main(["run", str(paths.APP), *flags], prog_name="streamlit", standalone_mode=False)


def _free(port: int) -> int:
    try:
        socket.create_server((ADDRESS, port)).close()
    except (OSError, OverflowError) as error:
        raise SemtreeError(f"cannot listen on port {port}; choose another --port") from error
    return port
