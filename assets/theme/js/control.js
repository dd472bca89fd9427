// Shows the state that Python computed for the reader's choice. Nothing is calculated here.
//
// The form's values, joined by spaces, name a state. `data-show="text:loss cx:x"` puts that
// state's `loss` in the element's text and its `x` in the attribute `cx`.

export function mount(form) {
  const data = form.closest(".asrun-widget").lastElementChild;
  const { fields, states } = JSON.parse(data.textContent);

  function show() {
    const state = states[[...new FormData(form).values()].join(" ")];
    for (const element of form.querySelectorAll("[data-show]")) {
      for (const binding of element.dataset.show.split(" ")) {
        const [target, field] = binding.split(":");
        const value = state[fields.indexOf(field)];
        if (target === "text") element.textContent = value;
        else if (target.startsWith("--")) element.style.setProperty(target, value);
        else element.setAttribute(target, value);
      }
    }
  }

  form.addEventListener("input", show);
  form.addEventListener("submit", (event) => event.preventDefault());
  show();
  form.hidden = false;
}
