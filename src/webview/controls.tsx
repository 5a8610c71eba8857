import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import type { IconName } from "./icons";

export function Icon({ name, label }: { name: IconName; label?: string }) {
  const meaning = label ? ({ role: "img", "aria-label": label, title: label } as const) : { "aria-hidden": true };
  return <i class={`codicon codicon-${name}`} {...meaning} />;
}

interface IconButtonProps {
  icon: IconName;
  label: string;
  class?: string;
  disabled?: boolean;
  onClick(this: void): void;
}

export function IconButton({ icon, label, class: extra = "", ...rest }: IconButtonProps) {
  return (
    <button type="button" class={`icon-button ${extra}`} aria-label={label} title={label} {...rest}>
      <Icon name={icon} />
    </button>
  );
}

export function CopyButton({ label, copy }: { label: string; copy(this: void): void }) {
  const [copied, setCopied] = useState(false);
  const onClick = () => {
    copy();
    setCopied(true);
    setTimeout(() => setCopied(false), 1500);
  };
  return <IconButton icon={copied ? "check" : "copy"} label={label} onClick={onClick} />;
}

interface ButtonProps {
  look?: "primary" | "secondary" | "link";
  children: ComponentChildren;
  onClick(this: void): void;
}

export function Button({ look = "secondary", ...rest }: ButtonProps) {
  return <button type="button" class={`button ${look}`} {...rest} />;
}

interface FoldButtonProps {
  open: boolean;
  children: ComponentChildren;
  onClick(this: void): void;
}

export function FoldButton({ open, children, onClick }: FoldButtonProps) {
  return (
    <button type="button" class="fold" aria-expanded={open} onClick={onClick}>
      {children}
      <Icon name={open ? "chevron-down" : "chevron-right"} />
    </button>
  );
}
