"""Reaching a Dask scheduler."""

from typing import Any

from rslogic.errors import OptionError, import_extra

_SECONDS_TO_CONNECT = 10


def connect(address: str) -> Any:
    """A client of the scheduler at that address, which must have a worker."""
    distributed = import_extra("distributed", "dask")
    try:
        client = distributed.Client(address, timeout=_SECONDS_TO_CONNECT, set_as_default=False)
    except (OSError, ValueError) as error:
        raise OptionError(f"cannot reach a Dask scheduler at {address!r}: {error}") from None
    try:
        client.wait_for_workers(1, timeout=_SECONDS_TO_CONNECT)
    except TimeoutError:
        client.close()
        raise OptionError(
            f"the scheduler has no worker; start one: dask worker {address}"
        ) from None
    return client
