"""The public `Corpus`: the commands of `corpus.py` and `editing.py`, and two built on them."""

from typing import TYPE_CHECKING, Annotated

from corpusdb import corpus, editing
from corpusdb.options import FilePath, Option, Strings, as_list, command

if TYPE_CHECKING:
    from polars import DataFrame


class Corpus(editing.Corpus):
    __doc__ = corpus.Corpus.__doc__

    @command()
    def demo(
        self,
        output: Annotated[FilePath, Option("The HTML file to write.", "FILE")] = "demo.html",
    ) -> "DataFrame":
        """Build a sample corpus, the State of the Union addresses, and its report.

        Example: corpusdb demo --output demo.html
        """
        from corpusdb.demo import demo

        self._check_output(output, {}, "html")
        return demo(self, output)

    @command()
    def serve(
        self,
        *,
        host: Annotated[
            str, Option("On any other than loopback, everyone needs the token.", "ADDRESS")
        ] = "127.0.0.1",
        port: Annotated[int, Option("0 takes any free one.", minimum=0, maximum=65535)] = 8765,
        token: Annotated[
            str | None, Option("[default: $CORPUSDB_TOKEN, else made up]", "SECRET")
        ] = None,
        allow_host: Annotated[
            Strings | None, Option("A further name of this server.", "NAME")
        ] = None,
        write: Annotated[bool, Option("Allow uploads and removal beyond loopback too.")] = False,
        read_only: Annotated[bool, Option("Forbid them on loopback too.")] = False,
        sql_seconds: Annotated[
            float, Option("The time limit of SQL.", minimum=0.1, maximum=3600)
        ] = 10,
        sql_megabytes: Annotated[int, Option("The memory limit of SQL.", minimum=300)] = 1000,
        upload_megabytes: Annotated[int, Option("The size limit of a file.", minimum=1)] = 100,
    ) -> None:
        """Explore the corpus in a browser, and query it over HTTP.

        Example: corpusdb serve --port 8765
        """
        from corpusdb.server.app import serve
        from corpusdb.server.guards import Access
        from corpusdb.server.sandbox import Limits

        access = Access(host, token, as_list(allow_host), write, read_only, upload_megabytes)
        serve(self, host, port, access, Limits(sql_seconds, sql_megabytes))
