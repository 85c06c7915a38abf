// The chat page. Everything from the server is set as text, never as markup.
const form = document.querySelector("form");
const log = document.getElementById("log");
const problem = document.getElementById("problem");
const words = form.dataset;
let shown = "";
let latest = 0;
let draftId = "";

function add(parent, tag, className, text, onclick) {
  const node = Object.assign(document.createElement(tag), { className, textContent: text ?? "", onclick });
  return parent.appendChild(node);
}

function draw(items) {
  log.replaceChildren();
  items.forEach((item, position) => {
    if ("staff" in item) {
      add(log, "p", "soft", words.staff);
      return add(log, "p", "bubble staff", item.staff);
    }
    add(log, "p", "bubble customer", item.text);
    if (item.reply) add(log, "p", "bubble", item.reply);
    const row = add(log, "div", "line soft");
    if (item.sources.length) add(row, "span", "", words.source + item.sources.join("、"));
    if (item.options.length && position === items.length - 1) {
      for (const { id, title } of [...item.options, { id: 0, title: words.none }]) {
        add(row, "button", "chip", title, () => call({ text: title, choice: id }));
      }
    }
    if (!item.votable) return;
    for (const [useful, label] of [[true, words.useful], [false, words.notUseful]]) {
      const chosen = item.useful === useful;
      add(row, "button", chosen ? "chip on" : "chip", label, () => call({ turn: item.turn, useful: chosen ? "" : useful }));
    }
    if (item.useful === false && !item.reason) {
      const reasons = add(log, "div", "line");
      for (const reason of words.reasons.split("|")) {
        add(reasons, "button", "chip", reason, () => call({ turn: item.turn, useful: false, reason }));
      }
    }
  });
}

async function call(fields) {
  const number = ++latest;
  const body = fields && new URLSearchParams({ ...fields, csrfmiddlewaretoken: form.csrfmiddlewaretoken.value });
  try {
    const response = await fetch("messages", body && { method: "POST", body });
    const { items, error } = await response.json();
    if (fields) problem.textContent = error ?? "";
    // A slow poll must not draw over a newer answer.
    if (items && (fields || number === latest) && JSON.stringify(items) !== shown) {
      shown = JSON.stringify(items);
      draw(items);
      if (!fields?.turn) scrollTo(0, document.body.scrollHeight);
    }
    return response.ok;
  } catch {
    if (fields) problem.textContent = words.offline;
    return false;
  }
}

// The id lasts as long as the text does, so sending again after a failure counts once.
form.text.oninput = () => (draftId = "");
form.onsubmit = async (event) => {
  event.preventDefault();
  draftId ||= `${Date.now()}-${Math.random()}`;
  const text = form.text.value;
  if ((await call({ text, message_id: draftId })) && form.text.value === text) form.text.value = draftId = "";
};
call();
setInterval(() => document.hidden || call(), 2500);
