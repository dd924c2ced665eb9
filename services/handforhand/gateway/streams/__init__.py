"""From commits in Redis to clients' streams.

subscriber    one pub/sub connection for the whole gateway
channel       one for each journal that anyone follows: its commits, in order, without a gap
tap           one stream's place in one channel
conversation  a table's chat, which is in no commit and no cursor
bell          wakes one stream, and spectators' in turn
heartbeat     the time, and what is down
stream        what one client is sent
"""
