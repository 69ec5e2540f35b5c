import json
import subprocess
import sys

from treeschool.paths import APP_ROOT

SAFE = {
    "server.address": "127.0.0.1",
    "server.allowedHosts": ["127.0.0.1", "localhost"],
    "server.headless": True,
    "server.maxUploadSize": 200,
    "server.enableCORS": True,
    "server.enableXsrfProtection": True,
    "server.enableAgentApi": False,
    "browser.gatherUsageStats": False,
    "browser.serverAddress": "127.0.0.1",
    "client.showErrorDetails": "none",
    "client.toolbarMode": "viewer",
    "runner.postScriptGC": False,
}


def test_streamlit_reads_the_safe_settings_from_any_folder(tmp_path):
    script = (
        "import json, sys; from streamlit import config; config._main_script_path = sys.argv[1];"
        "config.get_config_options(force_reparse=True);"
        "print(json.dumps({name: config.get_option(name) for name in sys.argv[2:]}))"
    )
    command = [sys.executable, "-c", script, APP_ROOT / "app.py", *SAFE]
    read = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
    assert json.loads(read.stdout) == SAFE
    assert "not a valid config option" not in read.stderr
