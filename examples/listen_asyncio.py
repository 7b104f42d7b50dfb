"""Print the gestures of a running `gazeinput serve`, with asyncio."""

import asyncio

from gazeinput import Client


async def main() -> None:
    with Client() as client:
        async for _, gestures in client:
            for gesture in gestures:
                print(gesture.name, gesture.phase, flush=True)


asyncio.run(main())
