import { X } from "lucide-react";
import { useState } from "react";
import type { TaskView } from "@/lib/contracts/views/cards";
import { isTodo } from "@/lib/domain/work/policy";
import { TASK_STATUS_BADGES } from "../labels/labels";
import { Badge } from "../ui/badge";
import { IconButton, AddButton } from "../ui/button";
import { OneLineForm } from "../ui/one-line-form";
import { ListRow, RowList, PageSection } from "../ui/page";
import { CardRefAndTitle } from "./card-link";
import type { CardEditor } from "./use-card-editor";

export function TaskDependencies({ task, editor }: { task: TaskView; editor: CardEditor }) {
  const { allowed, save, submit } = editor;
  const [adding, setAdding] = useState(false);
  const { dependsOn, dependencies } = task;
  if (dependencies.length === 0 && (!allowed || isTodo(task))) return null;

  return (
    <PageSection
      title="Depends on"
      action={allowed && <AddButton onClick={() => setAdding(!adding)}>Add a dependency</AddButton>}
    >
      <RowList>
        {dependencies.map((other) => (
          <ListRow
            key={other.id}
            actions={
              <>
                <Badge of={TASK_STATUS_BADGES[other.status]} />
                {allowed && (
                  <IconButton
                    label={`Remove ${other.ref}`}
                    icon={X}
                    onClick={() => void save({ dependsOn: dependsOn.filter((id) => id !== other.id) })}
                  />
                )}
              </>
            }
          >
            <CardRefAndTitle card={other} />
          </ListRow>
        ))}
      </RowList>
      {adding && (
        <OneLineForm
          autoFocus
          label="The other task’s ref"
          name="dependsOn"
          placeholder="Its ref, such as T-12"
          button="Add"
          onDone={() => setAdding(false)}
          submit={(typed) => submit({ dependsOn: [...dependsOn, typed.text("dependsOn")] })}
        />
      )}
    </PageSection>
  );
}
