"""The server of the browser table: a secret link for each person, and three things to ask there."""

import errno
import logging
import secrets
import socket
import webbrowser
from collections.abc import Callable, Sequence
from ipaddress import ip_address
from itertools import count
from threading import Thread

import psutil
from flask import Flask, Response, abort, jsonify, render_template, request
from jinja2 import ChoiceLoader, PackageLoader
from pydantic import BaseModel, ConfigDict, ValidationError
from waitress.server import create_server

from oldmaid_core.game.errors import ConfigError, IllegalAnswer, OldMaidError, warn
from oldmaid_core.people.browser import Choice, Host, NotAsked, WebOptions
from oldmaid_core.running.faults import FaultError

MOST_BYTES = 16_000
"""In one answer. The order of the largest hand takes a third of that."""
_SECONDS_FOR_NEWS = 2
"""A page that has been closed keeps a thread for this long."""
_HEADERS = {
    "Cache-Control": "no-store",
    "Referrer-Policy": "no-referrer",
    "Content-Security-Policy": "default-src 'none'; script-src 'unsafe-inline'; "
    "style-src 'unsafe-inline'; img-src data:; connect-src 'self'; frame-ancestors 'none'",
}
_NO_SEAT = (
    '<!doctype html><meta name="viewport" content="width=device-width"><title>Old Maid</title>'
    "<h1>This link has no seat at the table</h1>"
    "<p>Check its spelling. Each time that the table is started, it prints new links."
)


class _Answer(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid")

    question: int
    choice: Choice


def serve(
    host: Host,
    options: WebOptions,
    seed: int,
    emit: Callable[[str], None],
    tell: Callable[[str], None],
) -> None:
    """Play match after match, until Ctrl-C. The links go to `emit`, and messages to `tell`.

    The match has the main thread, as at the terminal, so Ctrl-C also stops a bot that hangs.
    """
    keys = [secrets.token_urlsafe(16) for _ in host.feeds.seats]
    app = make_app(host, keys)
    listening = _listen(options.host, options.port)
    address, port = listening.getsockname()
    site = f"http://{address_for_links(address)}:{port}"
    logging.getLogger("waitress").setLevel(logging.ERROR)  # it warns whenever a request has to wait
    server = create_server(
        app, sockets=[listening], threads=4 + 2 * len(keys), max_request_body_size=MOST_BYTES
    )
    Thread(target=server.run, daemon=True).start()
    emit("\n".join(f"{site}/{key}" for key in keys))
    tell(f"{'Each link is a seat. ' * (len(keys) > 1)}Press Ctrl-C to close the table.")
    Thread(target=webbrowser.open, args=[f"{site}/{keys[0]}"], daemon=True).start()
    for number in count():
        tell(f"Match {number + 1} has --seed {seed + number}.")
        try:
            host.play(seed + number)
        except OldMaidError as error:
            tell(str(error))
            # The rest may name cards, or paths on this machine.
            who = f'The bot "{error.fault.bot}"' if isinstance(error, FaultError) else "A rule"
            host.stop(f"{who} has failed. The terminal that runs the table says how.")
        host.wait_for_another_match()


def make_app(host: Host, keys: Sequence[str]) -> Flask:
    """The pages of the people who have these secrets, which are by seat."""
    app, facts = Flask(__name__, static_folder=None), host.facts()
    packages = "oldmaid_core.people", "oldmaid_core.report.html"
    app.jinja_env.loader = ChoiceLoader([PackageLoader(package) for package in packages])

    def seat_of(key: str) -> int:
        for seat, known in enumerate(keys):
            if secrets.compare_digest(key.encode(), known.encode()):
                return seat
        abort(404)

    @app.get("/<key>", strict_slashes=False)
    def page(key: str) -> str:
        return render_template("play.html", game={**facts, "you": seat_of(key)})

    @app.get("/<key>/feed")
    def feed(key: str) -> Response:
        start = request.args.get("from", type=int)
        return jsonify(host.feeds.read(seat_of(key), start, _SECONDS_FOR_NEWS))

    @app.post("/<key>/answer")
    def answer(key: str) -> Response:
        seat = seat_of(key)
        try:
            given = _Answer.model_validate_json(request.get_data())
            host.feeds.answer(seat, given.question, given.choice)
        except NotAsked:
            return _text("That question is not open.", 409)
        except (ValidationError, IllegalAnswer):
            return _text("That is no answer to the question.", 400)
        return _text("", 204)

    @app.after_request
    def add_headers(response: Response) -> Response:
        response.headers.update(_HEADERS)
        return response

    app.register_error_handler(404, lambda _: (_NO_SEAT, 404))
    return app


def _text(text: str, status: int) -> Response:
    return Response(text, status, mimetype="text/plain")


def _listen(address: str, port: int) -> socket.socket:
    try:
        return socket.create_server((address, port))
    except (OSError, TypeError) as error:
        problem = str(getattr(error, "strerror", error)).partition(" (while")[0].rstrip(".")
        advice = "Choose another --port, or leave it out to get a free one."
        if getattr(error, "errno", None) not in (errno.EADDRINUSE, errno.EACCES):
            advice = "--host takes an IPv4 address of this computer, or 0.0.0.0 for all of them."
        place = f"{address}, port {port}" if port else address
        raise ConfigError(f"the table cannot be served at {place}: {problem}. {advice}") from None


def address_for_links(address: str) -> str:
    """Where a browser finds a server at this address. It warns if other machines can."""
    others = []
    if ip_address(address).is_unspecified:
        own = [
            each.address
            for addresses in psutil.net_if_addrs().values()
            for each in addresses
            if each.family == socket.AF_INET
            and not (ip_address(each.address).is_loopback or ip_address(each.address).is_link_local)
        ]
        # Home networks most often have addresses that start in this way.
        address, *others = sorted(own, key=lambda a: not a.startswith("192.168.")) or ["127.0.0.1"]
    if not ip_address(address).is_loopback:
        instead = f" If a link does not open, try {' or '.join(others)} in it." * bool(others)
        warn(
            "other devices on this network can reach the table, and whoever has a link has that "
            f"seat. Nothing is encrypted.{instead}"
        )
    return address
