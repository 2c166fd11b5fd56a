// Sentinel managed artifact: true
// Asks `stnl guard` about each edit and command. Without stnl, all go ahead.
// prettier-ignore
import { execFile } from "node:child_process";

// prettier-ignore
const TOOLS = ["edit", "write", "multiedit", "apply_patch", "bash", "task"];

// prettier-ignore
const ask = (payload) =>
  new Promise((resolve) => {
    const options = { timeout: 10000, windowsHide: true };
    const child = execFile("stnl", ["guard", "opencode"], options, (_, out) =>
      resolve(out),
    );
    child.stdin.on("error", () => {});
    child.stdin.end(JSON.stringify(payload));
  })
    .then((out) => JSON.parse(out).reason)
    .catch(() => undefined);

// prettier-ignore
export const StnlGuard = async ({ directory: cwd }) => {
  const agents = new Map();
  return {
    "chat.params": async ({ sessionID, agent }) => {
      // OpenCode's own helpers run in the same session as the agent.
      if (!["title", "summary", "compaction"].includes(agent)) {
        agents.set(sessionID, agent);
      }
    },
    "tool.execute.before": async ({ tool, sessionID }, { args }) => {
      if (!TOOLS.includes(tool)) return;
      const agent = agents.get(sessionID);
      const reason = await ask({ cwd, agent, tool, args });
      if (reason) throw new Error(reason);
    },
    "tool.execute.after": async ({ tool, args }, result) => {
      if (tool !== "task" || !result) return;
      const reason = await ask({ cwd, tool, args, output: result.output });
      if (reason) result.output += `\n\n${reason}`;
    },
  };
};
