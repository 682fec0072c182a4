// Dropped, chosen and pasted files. They go up the same socket as everything else, in pieces.

const PIECE_BYTES = 1 << 19;

const toBase64 = (blob) =>
  new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result.slice(reader.result.indexOf(",") + 1));
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(blob);
  });

function download({ name, data }) {
  const bytes = Uint8Array.from(atob(data), (character) => character.charCodeAt(0));
  const href = URL.createObjectURL(new Blob([bytes]));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

class Files {
  progress = null; // the job to show while an upload is under way

  constructor(root, channel, status) {
    Object.assign(this, { channel, status });
    root.addEventListener("dragover", (event) => {
      event.preventDefault();
      root.classList.toggle("dropping", event.dataTransfer.types.includes("Files"));
    });
    root.addEventListener("dragleave", () => root.classList.remove("dropping"));
    root.addEventListener("drop", (event) => {
      event.preventDefault();
      root.classList.remove("dropping");
      this.send([...event.dataTransfer.files]);
    });
    root.addEventListener("change", ({ target }) => {
      if (target.type !== "file") return;
      this.send([...target.files]);
      target.value = "";
    });
    root.addEventListener("click", ({ target }) => {
      if (target.closest("[data-act=cancel]")) this.progress = null;
      if (target.closest("[data-choose]")) root.querySelector("[type=file]").click();
      if (target.closest("[data-pasted]")) {
        this.send([new File([root.querySelector("textarea").value], "pasted")]);
      }
    });
  }

  async send(files) {
    if (!files.length || this.progress) return;
    const total = files.reduce((sum, file) => sum + file.size, 0);
    const progress = (this.progress = { label: "Uploading", share: 0, running: true });
    const went = async (request) => {
      const { problems } = await this.channel.request(request);
      return !problems.length && this.progress === progress;
    };
    try {
      if (!(await went({ upload: total }))) return;
      for (const file of files) {
        for (let offset = 0; offset === 0 || offset < file.size; offset += PIECE_BYTES) {
          const blob = file.slice(offset, offset + PIECE_BYTES);
          if (!(await went({ piece: { name: file.name, offset, data: await toBase64(blob) } }))) return;
          progress.share += blob.size / (total || 1);
        }
      }
      this.channel.request({ act: "read" });
    } catch {
      await this.channel.request({ act: "cancel" });
      this.status.report(["A file could not be read. If it is a folder, drop the files in it."]);
    } finally {
      if (this.progress === progress) this.progress = null;
      if (this.channel.idle) this.channel.request({});
    }
  }
}
