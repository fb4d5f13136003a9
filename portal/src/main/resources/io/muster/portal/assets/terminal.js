// A terminal's page. native/shepherd/console.h describes what passes over the WebSocket.
"use strict";

(() => {
  const LARGEST_FRAME = 4096;
  const [holder, state, again, left] = ["terminal", "state", "again", "left"].map((id) => document.getElementById(id));
  const terminal = new Terminal({
    fontFamily: getComputedStyle(holder).getPropertyValue("--mono"),
    fontSize: 14,
    scrollback: 10000,
    rendererType: "dom",
    theme: { background: "#0c0f15", foreground: "#d9dee8" },
  });
  const fit = new FitAddon.FitAddon();
  let socket;
  // Old output may ask the terminal questions, which must not be answered twice.
  let replaying = true;

  function send(kind, bytes) {
    if (socket?.readyState !== WebSocket.OPEN) return;
    for (let at = 0; at < bytes.length; at += LARGEST_FRAME) {
      const piece = bytes.slice(at, at + LARGEST_FRAME);
      socket.send(Uint8Array.of(kind.charCodeAt(0), piece.length >> 8, piece.length, ...piece));
    }
  }

  const sendSize = () => send("s", [terminal.rows >> 8, terminal.rows, terminal.cols >> 8, terminal.cols]);
  const acknowledge = (count) => send("a", [count >> 24, count >> 16, count >> 8, count]);

  function connect() {
    const head = [];
    let drawn = 0;
    replaying = again.hidden = true;
    socket = new WebSocket(location.origin.replace(/^http/, "ws") + holder.dataset.socket);
    socket.binaryType = "arraybuffer";
    socket.onopen = () => {
      state.textContent = "";
      terminal.reset();
      terminal.focus();
      sendSize();
    };
    socket.onmessage = ({ data }) => {
      const bytes = new Uint8Array(data);
      const output = bytes.subarray(4 - head.length);
      head.push(...bytes.subarray(0, 4 - head.length));
      terminal.write(output, () => {
        drawn += output.length;
        replaying = drawn < head.reduce((size, byte) => size * 256 + byte, 0);
        acknowledge(bytes.length);
      });
    };
    socket.onclose = async ({ code }) => {
      const status = await fetch(location.href).then((answer) => answer.status, () => 0);
      if (status === 404 || status === 410) {
        state.textContent = "This session has ended.";
        left.hidden = true;
      } else if (status === 401) {
        state.textContent = "You are logged out. Reload the page to log in.";
      } else if (code === 1000) {
        state.textContent = "The shell has ended, or is open in another tab.";
        again.hidden = false;
      } else {
        state.textContent = "Connecting again…";
        setTimeout(connect, 2000);
      }
    };
  }

  const end = Date.now() + 1000 * left.dataset.seconds;
  function tick() {
    const minutes = Math.max(0, Math.floor((end - Date.now()) / 60000));
    if (end) left.textContent = `${minutes >= 60 ? `${Math.floor(minutes / 60)}h ` : ""}${minutes % 60}m left`;
    acknowledge(0);
  }

  terminal.loadAddon(fit);
  terminal.open(holder);
  fit.fit();
  terminal.onData((text) => replaying || send("i", new TextEncoder().encode(text)));
  terminal.onResize(sendSize);
  new ResizeObserver(() => fit.fit()).observe(holder);
  again.onclick = connect;
  setInterval(tick, 30000);
  tick();
  connect();
})();
