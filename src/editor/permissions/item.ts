import * as vscode from "vscode";
import { describeOff, type PermissionsStatus } from "../../permissions/status";
import { expectedChoice, onDefaultChange } from "../chat/defaults";

/** The Permissions item of the status bar. Until it is given a chat's status, it shows what the first chat will have. */
export class PermissionsItem implements vscode.Disposable {
  readonly #item = vscode.window.createStatusBarItem("permissions", vscode.StatusBarAlignment.Right, 1001);
  readonly #expecting: vscode.Disposable;
  #drawn = "";

  constructor(context: vscode.ExtensionContext) {
    const expect = () => this.#draw(describeOff(expectedChoice(context)), "");
    this.#expecting = onDefaultChange(expect);
    this.#item.name = "Droid Permissions";
    this.#item.command = "droid.setPermissions";
    expect();
    this.#item.show();
  }

  /** `aside` follows the name. */
  show(status: PermissionsStatus, aside: string): void {
    this.#expecting.dispose();
    this.#draw(status, aside);
  }

  dispose(): void {
    this.#expecting.dispose();
    this.#item.dispose();
  }

  #draw({ name, icon, tone, lines }: PermissionsStatus, aside: string): void {
    const tooltip = lines.join("\n");
    const state = [name, icon, tone, aside, tooltip].join();
    if (state === this.#drawn) return;
    this.#drawn = state;
    const item = this.#item;
    item.text = `$(${icon === "loading" ? "loading~spin" : icon}) Droid: ${name}${aside}`;
    item.tooltip = tooltip;
    item.backgroundColor = tone === "normal" ? undefined : new vscode.ThemeColor(`statusBarItem.${tone}Background`);
    item.accessibilityInformation = { label: `Droid: ${name}. ${tooltip}`, role: "button" };
  }
}
