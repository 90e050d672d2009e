// The editors of an exercise page. Work is kept under each exercise's number, which never changes.
(() => {
  const workerAddress = new URL("worker.js", document.currentScript.src);
  const bar = document.querySelector(".workbook-bar");
  const notebook = JSON.parse(bar.querySelector("script").textContent);
  const boxes = [...document.querySelectorAll(".workbook-cell")];
  const textOf = (cell) => [cell.source].flat().join("");
  const has = (cell, tag) => cell.metadata.tags?.includes(tag);
  const boxAt = (place) => boxes.find((box) => box.dataset.cell == place);
  const codeAt = (place) => boxAt(place)?.querySelector("textarea").value ?? textOf(notebook.cells[place]);
  const keyOf = (box) => `evolving-networks/answer/${box.dataset.key}`;
  let worker, running;

  function say(box, text, status = "") {
    box.querySelector(".verdict").textContent = text;
    box.dataset.status = status;
    const answers = boxes.filter((each) => has(notebook.cells[each.dataset.cell], "answer"));
    const solved = answers.filter((each) => each.dataset.status === "passed");
    bar.querySelector("[role=status]").textContent = `You have solved ${solved.length} of ${answers.length}.`;
  }

  function save(box) {
    const record = { code: codeAt(box.dataset.cell), done: box.dataset.status === "passed" };
    try {
      localStorage.setItem(keyOf(box), JSON.stringify(record));
    } catch {
      say(box, "This browser will not keep your work. Download the notebook before you leave.");
    }
  }

  function restore(box) {
    try {
      const { code, done } = JSON.parse(localStorage.getItem(keyOf(box)));
      box.querySelector("textarea").value = code;
      say(box, done ? "✓ Solved." : "", done ? "passed" : "");
    } catch {
      say(box, ""); // nothing was saved
    }
    fit(box.querySelector("textarea"));
  }

  const fit = (editor) => (editor.rows = editor.value.split("\n").length + 1);

  // What a notebook would have run by now, less the cells that need data or long simulations
  function cellsBefore(place) {
    const needed = (cell, n) =>
      has(cell, "answer") || has(cell, "mystery") ||
      (!cell.metadata.tags?.length && !boxAt(n) && !/\blu\.(?!GrowingNetwork)/.test(textOf(cell)));
    return notebook.cells.slice(0, place).flatMap((cell, n) =>
      cell.cell_type === "code" && needed(cell, n) ? [{ code: codeAt(n), isAnswer: !!has(cell, "answer") }] : []);
  }

  function finish(text, status) {
    const box = running;
    running = undefined;
    const hadFocus = box.querySelector(".stop") === document.activeElement;
    box.querySelector(".stop").hidden = true;
    if (hadFocus) box.querySelector(".run").focus();
    say(box, text, status);
    save(box);
  }

  function stop(text) {
    worker.terminate();
    worker = undefined;
    finish(text);
  }

  // Python takes some seconds to start, which pass unnoticed while the reader types.
  function startPython() {
    if (worker || location.protocol === "file:") return;
    worker = new Worker(workerAddress, { type: "module" });
    worker.onerror = () => (worker = undefined); // a check will try again, and say why it fails
  }

  function run(box) {
    if (location.protocol === "file:") {
      return say(box, "Browsers will not run Python on a page that is opened from a file. " +
        "Run `course serve`, and open the address that it prints.");
    }
    if (running) stop("Stopped.");
    running = box;
    const place = Number(box.dataset.cell), printed = box.querySelector(".printed");
    const isAnswer = has(notebook.cells[place], "answer");
    const check = isAnswer ? textOf(notebook.cells.slice(place).find((cell) => has(cell, "check"))) : "";
    const code = codeAt(place);
    printed.hidden = true;
    box.querySelector(".stop").hidden = false;
    say(box, "Running…");
    startPython();
    worker.onerror = () => stop("Python could not be started in this browser.");
    worker.onmessage = ({ data }) => {
      if (data.loading === 1) say(box, "Running…");
      else if (data.loading) {
        say(box, "Loading Python, which takes 19 MB the first time… ");
        box.querySelector(".verdict").append(Object.assign(document.createElement("progress"), { value: data.loading }));
      } else if (data.failure) {
        stop(`Python stopped, or this copy of the book was built without it. Your work is kept. (${data.failure.slice(0, 200)})`);
      } else {
        printed.textContent = data.result.output;
        printed.hidden = !data.result.output;
        if (code === codeAt(place)) finish(data.result.verdict || "Done.", data.result.status);
        else finish("The code has changed meanwhile. Run it again.");
      }
    };
    worker.postMessage({ before: cellsBefore(place), code, check });
  }

  // execCommand is the one way to edit that leaves undo working.
  const type = (text) => document.execCommand(text ? "insertText" : "delete", false, text);

  function indent(editor, outwards) {
    const { value, selectionStart: start, selectionEnd: end } = editor;
    const first = start && value.lastIndexOf("\n", start - 1) + 1;
    const last = (value + "\n").indexOf("\n", end), lines = value.slice(first, last);
    const moved = outwards ? lines.replace(/^ {1,4}/gm, "") : lines.replace(/^/gm, "    ");
    if (moved === lines) return;
    editor.setSelectionRange(first, last);
    type(moved);
    const caret = Math.max(first, end + moved.length - lines.length);
    editor.setSelectionRange(start === end ? caret : first, caret);
  }

  for (const box of boxes) {
    const editor = box.querySelector("textarea");
    let escaped = false;
    editor.addEventListener("keydown", (event) => {
      if (event.key === "Tab" && !escaped) {
        event.preventDefault();
        indent(editor, event.shiftKey);
      } else if (event.key === "Enter" && (event.shiftKey || event.ctrlKey || event.metaKey)) {
        event.preventDefault();
        box.querySelector(".run")?.click();
      } else if (event.key === "Enter" && !event.isComposing) {
        event.preventDefault();
        const line = editor.value.slice(0, editor.selectionStart).split("\n").pop();
        type("\n" + line.match(/^ */)[0] + (line.trimEnd().endsWith(":") ? "    " : ""));
      }
      escaped = event.key === "Escape" || (escaped && event.key === "Shift");
    });
    editor.addEventListener("input", () => {
      if (box.querySelector(".run")) startPython();
      fit(editor);
      if (box.dataset.status === "passed") say(box, "");
      save(box);
    });
    box.querySelector(".run")?.addEventListener("click", () => run(box));
    box.querySelector(".stop").addEventListener("click", () => stop("Stopped. Your code is kept."));
    box.querySelector(".indent").addEventListener("click", () => {
      editor.focus();
      indent(editor, false);
    });
    box.querySelector(".reset").addEventListener("click", () => {
      if (!confirm("Replace your code by the empty exercise?")) return;
      editor.select();
      editor.focus();
      type(textOf(notebook.cells[box.dataset.cell]));
    });
    restore(box);
  }
  // Another tab with the same page must not be overwritten by this one's older text.
  addEventListener("storage", ({ key }) => boxes.filter((box) => keyOf(box) === key).forEach(restore));

  bar.querySelector(".download").addEventListener("click", () => {
    const cells = notebook.cells.map((cell, place) => ({ ...cell, source: codeAt(place) }));
    const file = new Blob([JSON.stringify({ ...notebook, cells }, null, 1)], { type: "application/x-ipynb+json" });
    Object.assign(document.createElement("a"), { href: URL.createObjectURL(file), download: bar.dataset.notebook }).click();
  });
})();
