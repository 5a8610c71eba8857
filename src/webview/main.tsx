import "@vscode/codicons/dist/codicon.css";
import "./styles/base.css";
import "./styles/markdown.css";
import "./styles/log.css";
import "./styles/find.css";
import "./styles/dock.css";
import "./styles/background.css";
import "./styles/worktree.css";
import "./styles/plan.css";
import { showChat } from "./chat-page";
import { refuseLateFocus } from "./focus";
import { post } from "./host";
import { leaveChordsToEditor } from "./keys";
import { showPlanPage } from "./plan/plan-page";

leaveChordsToEditor();
refuseLateFocus();
const root = document.body.appendChild(document.createElement("div"));
if (document.body.dataset.page === "plan") {
  showPlanPage(root);
  post({ type: "ready" });
} else showChat(root);
