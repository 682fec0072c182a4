// The two floating boxes: what went wrong, and what is being worked on.

const element = (tag, textContent) => Object.assign(document.createElement(tag), { textContent });

class Status {
  job = null;
  carried = []; // from before a reload

  constructor(root) {
    this.problems = root.querySelector(".problems");
    this.box = root.querySelector(".job");
    this.problems.addEventListener("click", ({ target }) => target.closest("button") && this.report([]));
  }

  report(news) {
    const problems = [...this.carried.splice(0), ...news];
    if (!problems.length && !this.problems.firstChild) return;
    this.problems.replaceChildren(...problems.map((text) => element("p", text)));
    if (problems.length) this.problems.append(element("button", "Dismiss"));
  }

  showJob(job) {
    this.job = job;
    this.box.hidden = !job;
    if (!job) return;
    const bar = this.box.querySelector("progress");
    this.box.querySelector("span").textContent = job.label;
    if (job.share === null) bar.removeAttribute("value");
    else bar.value = job.share;
    this.box.querySelector("[data-act=cancel]").hidden = !job.running;
    this.box.querySelector("[data-act=resume]").hidden = job.running !== false;
  }
}
