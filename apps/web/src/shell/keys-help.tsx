import { Dialog } from '@/ui/dialog';
import { PLACES } from './navigation';

const SHORTCUTS: Record<string, [keys: string, does: string][]> = {
  'Go to': PLACES.map(({ key, title }) => [`g ${key}`, title]),
  Queue: [
    ['j k', 'Next and previous ticket'],
    ['Enter', 'Open it'],
    ['x', 'Select it'],
    ['c', 'New ticket'],
    ['/', 'Search'],
  ],
  Ticket: [
    ['j k', 'Next and previous round or turn'],
    ['1–7', 'Inspector, design, code and so on'],
    ['f', 'Widen that panel'],
  ],
  Inbox: [
    ['j k', 'Next and previous item'],
    ['1–9', 'Choose an action or a reading'],
    ['0', 'Choose to cancel the ticket'],
    ['Enter', 'Confirm (Ctrl-Enter in a note)'],
    ['n p', 'Next and previous finding or question'],
    ['w u d', 'Waive, uphold or defer the finding'],
    ['m', 'Write a note'],
    ['e', 'Edit the design'],
    ['Esc', 'Leave a field'],
    ['a', 'Assign to yourself, or unassign'],
    ['x', 'Select, to resolve several together'],
    ['X', 'Select all like it'],
    ['o', 'Open the ticket'],
  ],
};

export function KeysHelp({ onClose }: { onClose: () => void }) {
  return (
    <Dialog title="Keyboard shortcuts" wide onClose={onClose}>
      <div className="gap-8 md:columns-2">
        {Object.entries(SHORTCUTS).map(([title, shortcuts]) => (
          <section key={title} className="mb-4 break-inside-avoid">
            <h3 className="mb-1 text-xs font-medium text-muted">{title}</h3>
            {shortcuts.map(([keys, does]) => (
              <p key={keys} className="flex min-h-6 items-center gap-1">
                <span className="flex-1">{does}</span>
                {keys.split(' ').map((key) => (
                  <kbd
                    key={key}
                    className="min-w-5 rounded-sm border border-line-strong px-1 text-center font-mono text-xs"
                  >
                    {key}
                  </kbd>
                ))}
              </p>
            ))}
          </section>
        ))}
      </div>
    </Dialog>
  );
}
