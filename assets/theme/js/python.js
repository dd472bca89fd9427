// A worker that runs one of the book's modules on Pyodide, as `python -m` would.
//
// In:  {runtime, files, module, args, collect}, where files maps paths to a text or a File.
// Out: {printed} any number of times and {status} at each step, a key of [status] in
//      presentation/phrases/en.toml. With "done" come the {files} that `collect` named.

const PACKAGES = ["numpy", "charset-normalizer"];
const MOST_PRINTED = 200_000;

const RUN = `
import importlib, os, runpy, sys, traceback

sys.dont_write_bytecode = True


def run(folder, module, args):
    """Whether the module succeeded. It is imported afresh, so that edits count."""
    os.chdir(folder)
    for name in [name for name in sys.modules if name.partition(".")[0] in ("snippets", "runrecord")]:
        del sys.modules[name]
    sys.path.insert(0, folder)
    importlib.invalidate_caches()
    sys.argv = [module, *args]
    try:
        runpy.run_module(module, run_name="__main__", alter_sys=True)
    except SystemExit as stop:
        if isinstance(stop.code, str):
            print(stop.code)
        return not stop.code
    except BaseException as error:
        frames = error.__traceback__
        while frames and not frames.tb_frame.f_code.co_filename.startswith(folder):
            frames = frames.tb_next
        report = "".join(traceback.format_exception(type(error), error, frames))
        print(report.replace(folder + "/", ""), end="")
        return False
    finally:
        sys.path.remove(folder)
        sys.stdout.flush()
        sys.stderr.flush()
    return True


run
`;

let python, run;
let printed = 0;

function write(bytes, decoder) {
  if (printed > MOST_PRINTED) return bytes.length;
  postMessage({ printed: decoder.decode(bytes.slice(0, MOST_PRINTED), { stream: true }) });
  printed += bytes.length;
  if (printed > MOST_PRINTED) postMessage({ status: "flooded" });
  return bytes.length;
}

async function start(runtime) {
  const { loadPyodide } = await import(`${runtime}pyodide.mjs`);
  // Pyodide would only log a missing or broken WebAssembly file, and then wait for ever.
  await WebAssembly.compileStreaming(fetch(`${runtime}pyodide.asm.wasm`));
  python = await loadPyodide({ indexURL: runtime });
  const problems = [];
  await python.loadPackage(PACKAGES, { errorCallback: (problem) => problems.push(problem) });
  if (problems.length) throw new Error(problems.join("\n"));
  const decoder = new TextDecoder();
  python.setStdout({ write: (bytes) => write(bytes, decoder) });
  python.setStderr({ write: (bytes) => write(bytes, decoder) });
  python.setStdin({ error: true });
  run = python.runPython(RUN);
}

async function runIn(folder, { files, module, args, collect }) {
  for (const [path, content] of Object.entries(files)) {
    const bytes = new Uint8Array(await new Blob([content]).arrayBuffer());
    python.FS.mkdirTree(`${folder}/${path}`.replace(/\/[^/]*$/, ""));
    python.FS.writeFile(`${folder}/${path}`, bytes);
  }
  if (!run(folder, module, args)) return { status: "failed" };
  const made = collect.map((path) => [path, python.FS.readFile(`${folder}/${path}`)]);
  return { status: "done", files: Object.fromEntries(made) };
}

// When a file fails to come, Pyodide leaves stray rejections beside the one reported below.
onunhandledrejection = (event) => run || event.preventDefault();

onmessage = async ({ data: job }) => {
  try {
    if (!run) await start(job.runtime);
  } catch (error) {
    return postMessage({ status: "unavailable", printed: `${job.runtime}\n${error}` });
  }
  postMessage({ status: "running" });
  printed = 0;
  try {
    const folder = python.runPython("import tempfile; tempfile.mkdtemp()");
    const outcome = await runIn(folder, job);
    python.runPython(`import os, shutil; os.chdir("/"); shutil.rmtree("${folder}")`);
    postMessage(outcome);
  } catch (error) {
    postMessage({ status: "crashed", printed: `${error}` });
  }
};
