! Characters and I/O, with strings that look like MLIR.
program text_and_io
  character(16) :: names(4)
  character(:), allocatable :: line
  character(kind=4, len=3) :: wide
  integer :: lengths(4), i, unit, status
  namelist /sizes/ lengths
  names = [character(16) :: 'acc.loop {', '"%0" // }', 'it''s @main', '// -----']
  wide = 4_'abc'
  !$acc parallel loop copyin(names) copyout(lengths)
  do i = 1, 4
    lengths(i) = len_trim(names(i)) + ichar(names(i)(1:1))
  end do
  !$acc serial copyin(lengths)
  print *, 'first', lengths(1)
  !$acc end serial
  line = trim(names(1)) // repeat('-', 3) // adjustl(names(2))
  select case (names(1)(1:3))
  case ('acc')
    write (*, '(a, 4i4)') line, (lengths(i), i = 1, 4)
  end select
  open (newunit=unit, status='scratch', iostat=status)
  write (unit, nml=sizes)
  rewind (unit)
  read (unit, *, end=10, err=10) line
10 close (unit)
  if (index(line, 'loop') > 0 .or. line < 'b') print 20, status
20 format ('status ', i0)
end program
