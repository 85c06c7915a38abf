"""Seeds a chain in daily use: its knowledge, people, customers and waiting changes."""

import json
import re
from typing import Any

from scripts.releases import samples
from scripts.releases.clients import Api, Browser
from scripts.releases.installation import Installation

SLUG = "tea"
MEMBER = {"username": "east-editor", "password": "throwaway-password"}
ALERT_SECRET = "throwaway-alert-secret"

NOTICE_FOR_TODAY = "今天珍珠卖完了。"


class Chain:
    """Whatever waits concerns no question that was asked, so tests may approve it in any order."""

    def __init__(self, installation: Installation) -> None:
        self.installation = installation
        self.created = json.loads(installation.run("merchant", "create", SLUG, "--name=样例茶铺", "--json"))
        self.owner = Browser(installation.address).log_in(self.created["owner"])
        self.manage = Api(installation.address, self.created["keys"]["manage"])
        self.bot = Api(installation.address, self.created["keys"]["bot"])

    def seed(self, alert_url: str) -> dict[str, Any]:
        """Return what the tests need and the database does not tell, such as passwords."""
        self.add_articles()
        self.add_shop_versions()
        self.add_documents_and_drafts()
        self.add_member()
        self.owner.post("/admin/alerts/", {"service": "webhook", "url": alert_url, "secret": ALERT_SECRET})
        self.add_tickets()
        return {
            "slug": SLUG,
            "owner": self.created["owner"],
            "keys": self.created["keys"],
            "shop": {"code": "007", "key": self.shop_key("007"), "member": MEMBER},
            "invitation": self.invite("viewer"),
            "alert": {"url": alert_url, "secret": ALERT_SECRET},
            "history": self.add_history(),
            "chat": self.add_chat(),
            "answers": self.add_conversations(),
            "ask": {"query": "备用钥匙在哪里", "quote": "第二个抽屉"},
            "waiting": self.add_waiting_changes(),
        }

    def shop_id(self, code: str) -> int:
        return self.installation.value(
            "SELECT s.id FROM tenants_shop s JOIN tenants_merchant m ON m.id = s.merchant_id "
            "WHERE m.slug = %s AND s.code = %s",
            SLUG,
            code,
        )

    def shop_key(self, code: str) -> str:
        return self.installation.run("shops", "key", code, "--kind=manage", f"--merchant={SLUG}").strip()

    def owner_in(self, code: str) -> Browser:
        browser = Browser(self.installation.address).log_in(self.created["owner"])
        browser.post("/admin/choose-shop/", {"shop": self.shop_id(code)})
        return browser

    def load(self, name: str, data: bytes, *command: str) -> None:
        (self.installation.folder / name).write_bytes(data)
        self.installation.run(*command, name, f"--merchant={SLUG}")

    def set_fact(self, browser: Browser, name: str, value: str) -> None:
        fields = {f"fact-{name}": value}
        page = browser.post("/admin/details/", fields)
        # Head office first sees what the change does to its shops.
        if seen := re.search(r'name="seen" value="(\w+)"', page.text):
            browser.post("/admin/details/", fields | {"seen": seen[1]})

    def override(self, browser: Browser, key: str, code: str, use: str, content: str = "") -> None:
        article = self.manage.article(key)
        fields = {"use": use, "content": content, "base_version": 0, "head_version": article["version"]}
        browser.post(f"/admin/versions/{article['id']}/{self.shop_id(code)}/", fields)

    def edit(self, key: str, **values: object) -> None:
        article = self.manage.article(key)
        self.manage.patch(f"articles/{article['id']}", base_version=article["version"], **values)

    def invite(self, role: str, *shop_ids: int) -> str:
        page = self.owner.post("/admin/team/", {"role": role, "shops": list(shop_ids)})
        return re.findall(r"/join/[\w-]+/", page.text)[0]

    def add_articles(self) -> None:
        self.load("shops.csv", samples.SHOPS.encode(), "shops", "import")
        lines = [json.dumps(article) for article in samples.ARTICLES]
        self.load("articles.jsonl", "\n".join(lines).encode(), "import", "--approve")
        self.set_fact(self.owner, "营业时间", "10:00到22:00")
        self.owner.post("/admin/try/saved/", {"text": samples.COMMON_QUESTION})

    def add_shop_versions(self) -> None:
        east = self.owner_in("007")
        self.override(east, "delivery", "007", "own", "东门店配送费5元。")
        self.override(east, "parking", "007", "hidden")
        east.post("/admin/notices/", {"text": NOTICE_FOR_TODAY})

    def add_documents_and_drafts(self) -> None:
        self.load("handbook.zip", samples.handbook(), "ingest")
        self.manage.post("drafts", title="吸管", content="每杯配一根纸吸管，需要多的请备注。")
        self.manage.post("drafts", title="配送费", content="雨天配送费不加价。", source="店长笔记")

    def add_member(self) -> None:
        link = self.invite("editor", self.shop_id("007"))
        Browser(self.installation.address).post(link, MEMBER)

    def add_history(self) -> dict[str, Any]:
        first = self.manage.article("hiring")
        self.edit("hiring", content="兼职时薪22元。", reason="旺季调整")
        self.edit("hiring", content="兼职时薪25元。")
        return {name: first[name] for name in ("key", "version", "content")}

    def add_tickets(self) -> None:
        self.bot.post("answer", text="喝完一直拉肚子", shop="main", conversation_id="ill", customer_id="c1")
        asked = self.bot.post("answer", text="可以做无糖的吗？转人工", shop="007", conversation_id="sugar")
        page = f"/admin/desk/{asked['handoff']['ticket_id']}/"
        self.owner.post(page, {"step": "claim"})
        self.owner.post(page, {"step": "reply", "text": "所有茶都可以做无糖，下单时选不另外加糖就行。"})
        self.manage.post("conversations/sugar/drafts?shop=007")

    def add_chat(self) -> dict[str, Any]:
        page = self.owner_in("007").post("/admin/chat-page/", {"on": "1"})
        link = re.findall(rf"/chat/{SLUG}/\d+/", page.text)[0]
        visitor = Browser(self.installation.address)
        visitor.get(link)
        cookies = dict(visitor.client.cookies)
        [item] = visitor.post(f"{link}messages", {"text": samples.COMMON_QUESTION}).json()["items"]
        return {"link": link, "cookies": cookies, "text": item["text"], "reply": item["reply"]}

    def add_conversations(self) -> list[dict[str, Any]]:
        answers = []
        for shop in ("main", "007"):
            for number, text in enumerate(samples.QUESTIONS):
                name = f"{shop}-{number}"
                request = {"text": text, "shop": shop, "conversation_id": name, "message_id": name}
                response = self.bot.post("answer", **request)
                if response["action"] == "answer":
                    if response["citations"][0]["key"] != samples.QUESTIONS[text]:
                        raise RuntimeError(f"A wrong answer must not be frozen: {text} {response['reply']}")
                    self.bot.post(f"turns/{response['turn_id']}/feedback", useful=number % 2 == 0)
                answers.append({"request": request, "response": response})
        return answers

    def add_waiting_changes(self) -> list[dict[str, Any]]:
        """Return each with its table, and a text that it brings."""
        west = self.owner_in("west")
        self.edit("allergy", content="奶茶含有{{过敏原}}，详见杯贴。")
        self.set_fact(west, "过敏原", "牛奶和大豆")
        west.post("/admin/notices/", {"text": "今天洒漏的饮品可以退款。"})
        self.override(west, "invoice", "west", "own", "发票开错可以退款重开。")
        # It resembles a locked article, which is a risk of its own kind.
        west_api = Api(self.installation.address, self.shop_key("west"))
        west_api.post("articles", title="奶茶里有哪些过敏原", content="西门店另有椰奶。")
        plan = [{"values": {"title": "有会员卡吗", "content": "会员每杯积一分。"}}]
        self.manage.post("change-sets", request="补充会员说明", edits=plan)
        texts = [
            ("knowledge_article", "content", "详见杯贴"),
            ("knowledge_fact", "value", "牛奶和大豆"),
            ("knowledge_notice", "text", "今天洒漏的饮品可以退款"),
            ("knowledge_override", "content", "发票开错可以退款重开"),
            ("knowledge_article", "content", "西门店另有椰奶"),
            ("knowledge_article", "content", "会员每杯积一分"),
        ]
        waiting = []
        for table, column, text in texts:
            change_set = self.installation.value(
                "SELECT change_set_id FROM knowledge_change WHERE state = 'pending' AND after ->> %s ~ %s",
                column,
                text,
            )
            waiting.append({"change_set": change_set, "table": table, "column": column, "text": text})
        return waiting
