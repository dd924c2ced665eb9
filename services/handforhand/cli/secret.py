"""`handforhand secret`: changing a data directory's secret, whether or not it is being served."""

import typer

from handforhand.cli import options
from handforhand.cli.printing import counted, fail
from handforhand.launcher import data_dir as directory
from handforhand.launcher.failure import LaunchFailed

app = typer.Typer(help="Change the secret, with no restart.", no_args_is_help=True)


@app.command()
def rotate(data_dir: options.DataDir = None) -> None:
    """Sign with a new secret from now on. Existing tokens work until `secret retire`.

    Example: handforhand secret rotate --data-dir ./poker
    """
    try:
        directory.rotate_secret(data_dir or directory.default_data_dir())
    except (LaunchFailed, OSError) as failure:
        fail(str(failure))
    typer.echo("New tokens have the new secret. Older ones work until `handforhand secret retire`.")


@app.command()
def retire(data_dir: options.DataDir = None) -> None:
    """Accept only the newest secret. Older tokens stop working, and their streams end.

    Example: handforhand secret retire --data-dir ./poker
    """
    try:
        retired = directory.retire_secrets(data_dir or directory.default_data_dir())
    except (LaunchFailed, OSError) as failure:
        fail(str(failure))
    typer.echo(f"Retired {counted(retired, 'older secret')}.")
