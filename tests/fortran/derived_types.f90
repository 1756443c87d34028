! Derived types, deep copies and polymorphism.
module shapes
  type, abstract :: figure
    real :: origin(2) = 0
  contains
    procedure(measure), deferred :: area
  end type
  type, extends(figure) :: disc
    real :: radius = 1
    real, allocatable :: rim(:)
    type(disc), pointer :: next => null()
  contains
    procedure :: area => disc_area
    final :: release
  end type
  abstract interface
    real function measure(self)
      import :: figure
      class(figure), intent(in) :: self
    end function
  end interface
contains
  real function disc_area(self)
    class(disc), intent(in) :: self
    disc_area = 3.14159 * self%radius**2
  end function

  subroutine release(self)
    type(disc), intent(inout) :: self
    !$acc exit data delete(self%rim)
  end subroutine

  subroutine trace(item, discs)
    class(figure), intent(inout) :: item
    type(disc) :: discs(4)
    class(*), allocatable :: anything
    integer :: i
    allocate(anything, source=item%area())
    !$acc enter data copyin(item, discs, discs(2)%rim(1:4))
    select type (item)
    type is (disc)
      !$acc parallel loop copy(item%rim) copyin(item%radius)
      do i = 1, size(item%rim)
        item%rim(i) = item%radius * i
      end do
    class default
      !$acc update self(item%origin)
    end select
    associate (first => discs(1)%origin)
      !$acc kernels
      first = 1
      !$acc end kernels
    end associate
    !$acc exit data copyout(discs(2)%rim(1:4)) delete(discs, item)
  end subroutine
end module
