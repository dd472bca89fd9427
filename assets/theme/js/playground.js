// The editor and the form for the reader's own CSV. Python runs in a worker, python.js.

const MOST_MEGABYTES = 50;

export function mount(form, runtime) {
  const { run, stop, open, csv } = form.elements;
  const editors = [...form.querySelectorAll("textarea")];
  const output = form.querySelector("pre");
  const made = form.querySelector(".book-made");
  const links = [...form.querySelectorAll("a[download]")];
  const says = JSON.parse(form.dataset.says);
  let worker;

  function announce(status) {
    const focused = [run, stop].includes(document.activeElement);
    const busy = status === "loading" || status === "running";
    form.dataset.status = status;
    form.querySelector("[role=status]").textContent = says[status].replace("{megabytes}", MOST_MEGABYTES);
    [run.disabled, stop.disabled] = [busy, !busy];
    if (focused) (busy ? stop : run).focus({ preventScroll: true });
  }

  // Ending the worker is the only way to interrupt Python without special server headers.
  function halt(status) {
    worker?.terminate();
    worker = undefined;
    announce(status);
  }

  function clear() {
    output.textContent = "";
    if (made) made.hidden = true;
    for (const link of links) URL.revokeObjectURL(link.href);
  }

  function offer(files) {
    for (const link of links) {
      link.href = URL.createObjectURL(new Blob([files[link.download]], { type: link.type }));
    }
    made.querySelector("iframe").srcdoc = new TextDecoder().decode(files["report.html"]);
    made.hidden = false;
  }

  function receive({ status, printed, files }) {
    if (printed) output.append(printed);
    if (files && made) offer(files);
    if (["unavailable", "flooded", "crashed"].includes(status)) halt(status);
    else if (status) announce(status);
  }

  function job() {
    const files = Object.fromEntries(editors.map((editor) => [editor.name, editor.value]));
    const common = { runtime, module: form.dataset.module, collect: links.map((a) => a.download) };
    if (!csv) return { ...common, files, args: JSON.parse(form.dataset.args) };
    const path = `chosen/${csv.files[0].name}`;
    const options = [...form.querySelectorAll("[name^='--']")].map((o) => `${o.name}=${o.value}`);
    return { ...common, files: { ...files, [path]: csv.files[0] }, args: [path, ...options] };
  }

  function showFile(path) {
    for (const editor of editors) editor.hidden = editor.name !== path;
  }

  form.addEventListener("submit", (event) => {
    event.preventDefault();
    if (run.disabled) return;
    clear();
    if (csv?.files[0].size > MOST_MEGABYTES * 1e6) return announce("too_large");
    announce(worker ? "running" : "loading");
    worker ??= new Worker(new URL("python.js", import.meta.url), { type: "module" });
    worker.onmessage = ({ data, target }) => target === worker && receive(data);
    worker.onerror = () => receive({ status: "unavailable", printed: runtime });
    worker.postMessage(job());
  });
  form.addEventListener("reset", () => {
    // The next run must not see what the reader's code did to NumPy or to Python itself.
    halt("idle");
    clear();
    showFile(open?.options[0].value);
  });
  form.addEventListener("keydown", ({ key, ctrlKey, metaKey }) => {
    if (key === "Enter" && (ctrlKey || metaKey)) form.requestSubmit();
  });
  stop.addEventListener("click", () => halt("stopped"));
  open?.addEventListener("change", () => showFile(open.value));
  showFile(open?.value);
  form.hidden = false;
}
