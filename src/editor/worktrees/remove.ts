import { relative } from "node:path";
import { isDeepStrictEqual } from "node:util";
import * as vscode from "vscode";
import { contains } from "../../base/paths";
import { visibleLine } from "../../base/visible";
import type { GitFolder } from "../../checkouts/git-folder";
import type { Chat } from "../../session/chat";
import type { WorktreeRecord } from "../../worktrees/records";
import { type Losses, lossesOf, removeWorktree, unmergedCommits } from "../../worktrees/remove";
import { removeQuestion } from "../../worktrees/wording";
import type { Bridge } from "../bridge";
import { whatWouldStop } from "../droid/confirm-stopping";
import { explainingFailure, notify } from "../notify";
import { unsavedPaths } from "../tabs";
import { chatsIn, chooseWorktree } from "./choose";
import { gitIn } from "./list";

const REMOVE = "Remove";

export const removeWorktreeOf = (bridge: Bridge, from: Chat) =>
  explainingFailure("The worktree was not removed.", async () => {
    const record = await chooseWorktree("Remove Worktree", from);
    if (!record) return;
    const { worktree } = record;
    const main = await gitIn(worktree.main);
    // Until Droid has gone it can write more, so what the person agreed to lose is checked after that.
    for (let agreed: Losses | undefined; ;) {
      const losses = await lossesWithUnsaved(main, record);
      if (isDeepStrictEqual(losses, agreed)) break;
      const chats = chatsIn(bridge, worktree);
      const { message, detail } = removeQuestion(
        record,
        losses,
        await unmergedCommits(main, record),
        await describeChats(chats),
      );
      if ((await bridge.modals.confirm(message, detail, "Keep Worktree", REMOVE)) !== REMOVE) return;
      agreed = losses;
      await Promise.all(chatsIn(bridge, worktree).map(endDroid));
    }
    const branchStays = await removeWorktree(main, record);
    await Promise.all(chatsIn(bridge, worktree).map((chat) => bridge.chats.close(chat)));
    void notify(vscode.window.showInformationMessage, [
      `Removed the worktree of “${worktree.branch}”.`,
      branchStays ? "Its branch stays." : "",
    ]);
  });

/** The chat stays usable, since the worktree may yet be kept. */
function endDroid({ queue, connection }: Chat): Promise<void> {
  queue.hold();
  return connection.stop();
}

async function lossesWithUnsaved(main: GitFolder, record: WorktreeRecord): Promise<Losses> {
  const { root } = record.worktree;
  const progress = { location: vscode.ProgressLocation.Window, title: "Looking through the worktree" };
  const losses = await vscode.window.withProgress(progress, () => lossesOf(main, record));
  const unsaved = unsavedPaths().flatMap((path) => (contains(root, path) ? `${relative(root, path)} (not saved)` : []));
  return { ...losses, changes: [...unsaved, ...losses.changes] };
}

async function describeChats(chats: readonly Chat[]): Promise<string> {
  const describe = async (chat: Chat) => {
    const words = chat.hasUnsentWords ? ", with what you have written there and not sent" : "";
    return `The chat “${visibleLine(chat.title)}” is closed${words}. ${(await whatWouldStop(chat)) ?? ""}`.trimEnd();
  };
  return (await Promise.all(chats.map(describe))).join("\n");
}
