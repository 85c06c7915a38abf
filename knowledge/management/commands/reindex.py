from typing import Any

from knowledge.actions.applying import reindex
from knowledge.documents import syncing
from knowledge.tenants import commands
from knowledge.tenants.models import Merchant
from knowledge.tenants.scope import inside


class Command(commands.Command):
    help = "Rebuild every merchant's search rows, passages and links."

    def handle(self, **options: Any) -> None:
        for merchant in Merchant.objects.order_by("pk"):
            with inside(merchant):
                self.stdout.write(
                    f"{merchant.slug}: {reindex(merchant)} articles, {syncing.reindex()} documents"
                )
