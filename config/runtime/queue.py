"""Celery's queue in PostgreSQL, in a form that also works behind PgBouncer."""

from kombu.transport import pgmq
from pgmq import PGMQueue
from psycopg_pool import ConnectionPool


class Transport(pgmq.Transport):
    def _create_pgmq_client(self) -> PGMQueue:
        options = self.client.transport_options
        # A prepared statement lives in the session, which a pooler may swap between transactions.
        pool = ConnectionPool(
            options["conn_string"],
            kwargs={"prepare_threshold": None},
            min_size=1,
            max_size=options["pool_size"],
            timeout=options["pool_timeout"],
            open=True,
        )
        return PGMQueue(pool=pool, vt=options["visibility_timeout"], init_extension=False)

    def close_connection(self, connection: object) -> None:
        client = self._pgmq_client
        pool = client.pool if client else None
        super().close_connection(connection)
        if pool:
            pool.close()
