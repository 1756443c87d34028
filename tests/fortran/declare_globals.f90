! The declare directive on module variables and common blocks, and their uses on the device.
module tables
  real :: weights(16), gain = 2.0, resident(8), linked(1000)
  real, allocatable :: samples(:)
  real, pointer :: view(:)
  real, parameter :: offset = 0.5
  !$acc declare create(weights, samples, view) copyin(gain)
  !$acc declare device_resident(resident) link(linked)
contains
  real function weighted(i)
    !$acc routine seq
    integer, value :: i
    weighted = gain * weights(i) + samples(i) + resident(1) + offset
  end function

  subroutine fill(n)
    integer :: n, i
    allocate(samples(n))
    !$acc parallel loop copy(linked)
    do i = 1, n
      linked(i) = weighted(i)
    end do
    deallocate(samples)
  end subroutine
end module

subroutine with_common()
  real :: x(10), y, z(4)
  integer :: i
  common /state/ x, y
  common /moved/ z
  !$acc declare create(/state/)
  !$acc update device(/state/)
  !$acc parallel loop copyin(/moved/)
  do i = 1, 10
    x(i) = y + z(1)
  end do
end subroutine
