"""`gazeinput profiles`."""

from argparse import Namespace

from gazeinput.players.profiles import ProfileStore


def show(_: Namespace) -> None:
    for name in ProfileStore().names():
        print(name)


def rename(args: Namespace) -> None:
    ProfileStore().rename(args.name, args.new_name)


def delete(args: Namespace) -> None:
    ProfileStore().delete(args.name)
