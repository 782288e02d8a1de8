const COMPACT = new Intl.NumberFormat('en-US', { notation: 'compact', maximumFractionDigits: 1 });

export const count = (n: number): string => n.toLocaleString('en-US');
export const compact = (n: number): string => COMPACT.format(n);
export const percent = (share: number): string => `${Math.round(share * 100)}%`;
export const bytes = (n: number): string => (n < 1024 ? `${n} B` : `${(n / 1024).toFixed(1)} KB`);
