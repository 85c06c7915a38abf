// A button with data-confirm asks first.
document.addEventListener("click", (event) => {
  const question = event.target.closest("[data-confirm]")?.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
});

// A chip with data-append adds its text as a line of the field that it names.
document.addEventListener("click", (event) => {
  const chip = event.target.closest("[data-append]");
  if (!chip) return;
  const field = document.getElementById(chip.dataset.append);
  field.value = `${field.value.trim()}\n${chip.dataset.text}`.trim();
  chip.remove();
});

// A field with data-submit sends its form as soon as it changes.
document.addEventListener("change", (event) => {
  if (event.target.matches("[data-submit]")) event.target.form.submit();
});
